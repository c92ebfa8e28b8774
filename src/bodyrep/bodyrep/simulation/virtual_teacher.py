"""Made-up touches as a stream: each lasts a while, has one word, and is followed by a pause."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from bodyrep.settings import VirtualTeacherSettings
from bodyrep.simulation.virtual_skin import VirtualSkin
from bodyrep.touch.contact import Contact
from bodyrep.touch.layout_files import read_taxels


@dataclass(frozen=True)
class Beat:
    contact: Contact | None = None
    truth: str = ""
    """At the onset of a touch, its part's true name."""
    word: str = ""


class VirtualTeacher:
    """Call `step` at the settings' `rate`."""

    def __init__(self, settings: VirtualTeacherSettings) -> None:
        self.skin = VirtualSkin(read_taxels(settings.layout or "paper"), settings)
        self.touches = 0
        self.done = False
        self._settings, self._now = settings, 0.0
        self._beats = self._run()

    def step(self, stamp: float) -> Beat:
        self._now = stamp
        return next(self._beats, Beat())

    def _run(self) -> Iterator[Beat]:
        settings, layout = self._settings, self.skin.layout
        samples = max(round(settings.duration * settings.rate), 1)
        while not 0 < settings.touches <= self.touches:
            touch = self.skin.touch(1)
            for patch, columns in layout.by_patch(touch.taxels.indices):
                self.touches += 1
                taxels, truth = tuple(layout.numbers[columns].tolist()), str(touch.parts[0])
                silent = 0 < settings.named < self.touches
                word = "" if silent else str(self.skin.words(touch.parts)[0])
                for sample in range(samples):
                    contact = Contact(self._now, patch, taxels, (1.0,) * len(taxels))
                    yield Beat(contact, truth * (sample == 0), word * (sample == samples // 2))
                yield Beat(Contact(self._now, patch))
                yield from itertools.repeat(Beat(), round(settings.pause * settings.rate) - 1)
        self.done = True
