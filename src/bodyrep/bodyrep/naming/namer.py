"""The naming stage: a mapper over contacts that name their patch, with a skin that grows as it is felt."""

import json
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from bodyrep import storage
from bodyrep.errors import ModelFileError, SkinError
from bodyrep.naming.lessons import Lesson
from bodyrep.naming.mapper import Mapper
from bodyrep.settings import MapperSettings, NamingSettings
from bodyrep.touch.homunculus import load_homunculus
from bodyrep.touch.layout import MAX_TAXELS, SkinLayout, Taxel
from bodyrep.touch.layout_files import read_taxels

MAX_WORDLESS = 30_000  # The latest are kept.
BLOCK = 64  # Taxels that no layout lists are added so many at a time, since the mapper must then start again.


@dataclass(frozen=True)
class Place:
    name: str
    skin: dict[str, dict[int, float]]
    """For each patch and taxel, the probability that the name covers it. Empty if the name is not known."""
    patches: tuple[str, ...]
    """Those that it mostly covers."""

    @property
    def confidence(self) -> float:
        return float(np.mean([each for taxels in self.skin.values() for each in taxels.values()] or 0))


class Namer:
    def __init__(self, settings: NamingSettings) -> None:
        self.worded: list[Lesson] = []
        self.wordless: deque[Lesson] = deque(maxlen=MAX_WORDLESS)
        self._settings = settings
        self._homunculus = load_homunculus(settings.homunculus) if settings.homunculus else None
        self._taxels = read_taxels(settings.layout)
        self.layout = SkinLayout(self._taxels)
        self._real = np.ones(len(self.layout), bool)
        """Which of the layout's taxels are known to exist."""
        self._mapper: Mapper | None = None
        if self._homunculus is not None and self._homunculus.shape[1] != len(self.layout):
            raise SkinError(
                f"The homunculus has {self._homunculus.shape[1]} taxels, and the layout {len(self.layout)}."
            )

    def admit(self, patch: str, taxels: Iterable[int]) -> None:
        """Make room for these taxels, or raise `SkinError`."""
        felt = list(taxels)
        if blocks := {number // BLOCK for number in felt if (patch, number) not in self.layout}:
            if self._homunculus is not None or BLOCK * len(blocks) > MAX_TAXELS:
                self.layout.columns(patch, felt)
            numbers = (number for block in sorted(blocks) for number in range(BLOCK * block, BLOCK * (block + 1)))
            added = [Taxel(patch, number) for number in numbers if (patch, number) not in self.layout]
            self.layout = SkinLayout(self._taxels + added)
            self._taxels += added
            self._real, self._mapper = np.append(self._real, np.zeros(len(added), bool)), None
        self._real[self.layout.columns(patch, felt)] = True

    def learn(self, lessons: Sequence[Lesson]) -> None:
        for lesson in lessons:
            self.admit(lesson.patch, lesson.taxels)
        if lessons and self._mapper:
            self._teach(self._mapper, lessons)
        for lesson in lessons:
            (self.worded if lesson.said else self.wordless).append(lesson)

    def prepare(self) -> None:
        """Work out the names now, so that the next touch or question need not wait for that."""
        if self.worded:
            self.mapper.knowledge_.atlas()

    def name(self, patch: str, taxels: Sequence[int]) -> tuple[str, float]:
        self.admit(patch, taxels)
        (name,), (confidence,) = self.mapper.name(self._pressed([Lesson(patch, tuple(taxels), {})]))
        return str(name), float(confidence)

    def place(self, name: str) -> Place:
        if not len(self.layout):
            return Place(name, {}, ())
        coverage, layout = self.mapper.coverage(name) * self._real, self.layout
        skin = {
            patch: dict(zip(layout.numbers[columns].tolist(), coverage[columns].tolist(), strict=True))
            for patch, columns in layout.by_patch(np.flatnonzero(coverage > 0.5))
        }
        sizes = {patch: len(columns) for patch, columns in layout.by_patch(np.flatnonzero(self._real))}
        return Place(name, skin, tuple(patch for patch, taxels in skin.items() if 2 * len(taxels) > sizes[patch]))

    def named_skin(self) -> list[tuple[str, int, str]]:
        """Each taxel's patch, number and name."""
        if not len(real := np.flatnonzero(self._real)):
            return []
        alone = sparse.csr_array((np.ones(len(real)), real, np.arange(len(real) + 1)), (len(real), len(self.layout)))
        names = zip(real, self.mapper.predict(alone).tolist(), strict=True)
        return [(self._taxels[column].patch, self._taxels[column].number, name) for column, name in names]

    @property
    def mapper(self) -> Mapper:
        if self._mapper is None:
            chosen = vars(MapperSettings.within(self._settings))
            mapper = Mapper(**chosen, homunculus=self._homunculus, layout=self.layout)
            self._mapper = self._teach(mapper, [*self.wordless, *self.worded])
        return self._mapper

    def _teach(self, mapper: Mapper, lessons: Sequence[Lesson]) -> Mapper:
        return mapper.partial_fit(self._pressed(lessons), [lesson.said for lesson in lessons])

    def _pressed(self, lessons: Sequence[Lesson]) -> sparse.csr_array:
        columns = [column for lesson in lessons for column in self.layout.columns(lesson.patch, lesson.taxels)]
        starts = np.cumsum([0, *(len(lesson.taxels) for lesson in lessons)])
        return sparse.csr_array(
            (np.ones(len(columns)), np.array(columns, int), starts), (len(lessons), len(self.layout))
        )

    def save(self, path: Path) -> None:
        self.stored().write(path)

    def stored(self) -> storage.Stored:
        """It keeps the lessons, not what was made of them, so any method or layout can go on from the file."""
        lessons = [*self.wordless, *self.worded]
        patches = {patch: index for index, patch in enumerate(dict.fromkeys(lesson.patch for lesson in lessons))}
        said = json.dumps([lesson.said for lesson in self.worded])
        arrays = {
            "patches": np.array([patches[lesson.patch] for lesson in lessons], int),
            "sizes": np.array([len(lesson.taxels) for lesson in lessons], int),
            "taxels": np.array([taxel for lesson in lessons for taxel in lesson.taxels], int),
            "said": np.frombuffer(said.encode(), np.uint8),
        }
        return storage.Stored(storage.NAMES, {"patches": list(patches)}, arrays)

    @classmethod
    def load(cls, path: Path, settings: NamingSettings) -> "Namer":
        namer, (header, arrays) = cls(settings), storage.read(path, storage.NAMES)
        try:
            said, ends, taxels = (
                json.loads(arrays["said"].tobytes()),
                arrays["sizes"].cumsum(),
                arrays["taxels"].tolist(),
            )
            stored = zip(
                arrays["patches"], ends - arrays["sizes"], ends, [{}] * (len(ends) - len(said)) + said, strict=True
            )
            lessons = [
                Lesson(header["patches"][patch], tuple(taxels[start:end]), words) for patch, start, end, words in stored
            ]
            namer.learn(lessons)
            if lessons:
                namer.mapper.predict(namer._pressed(lessons[:1]))
        except SkinError as error:
            raise ModelFileError(f"{path} does not fit this skin. {error}") from error
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise ModelFileError(f"{path} is damaged: {type(error).__name__} {error}") from error
        return namer
