"""Which taxels a skin has. Their order here is that of the columns which `WordMapper` takes."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bodyrep.errors import SkinError

MAX_TAXELS = 20_000  # A whole iCub has about 5000.
MAX_NUMBER = 2**31 - 1
NOWHERE = (math.nan,) * 3


@dataclass(frozen=True)
class Taxel:
    patch: str
    number: int
    """As contacts give it. On an iCub, its index in the patch's port."""
    module: str = ""
    position: tuple[float, ...] = NOWHERE
    """In metres, in the patch's own frame."""
    part: str = ""
    """Its true name, for a simulated teacher. A `SkinLayout` does not keep it, so no learner sees it."""


class SkinLayout:
    def __init__(self, taxels: Iterable[Taxel] = ()) -> None:
        listed = list(taxels)
        if len(listed) > MAX_TAXELS:
            raise SkinError(f"The skin has {len(listed)} taxels; the limit is {MAX_TAXELS}.")
        self._columns: dict[tuple[str, int], int] = {}
        for column, taxel in enumerate(listed):
            if self._columns.setdefault((taxel.patch, taxel.number), column) != column:
                raise SkinError(f"Taxel {taxel.number} of the patch {taxel.patch!r} is listed twice.")
        self.patch_names = tuple(dict.fromkeys(taxel.patch for taxel in listed))
        self.patches = _numbered(taxel.patch for taxel in listed)
        """For each column, an index into `patch_names`."""
        self.numbers = np.array([taxel.number for taxel in listed], int)
        self.modules = _numbered((taxel.patch, taxel.module or taxel.number) for taxel in listed)
        """For each column. A taxel without a module is one of its own."""
        self.positions = np.array([taxel.position for taxel in listed], float).reshape(-1, 3)

    def __len__(self) -> int:
        return len(self.numbers)

    def __contains__(self, taxel: tuple[str, int]) -> bool:
        return taxel in self._columns

    def columns(self, patch: str, numbers: Iterable[int]) -> list[int]:
        try:
            return [self._columns[patch, number] for number in numbers]
        except KeyError as error:
            raise SkinError(f"The layout has no taxel {error.args[0][1]} on a patch {patch!r}.") from None

    def by_patch(self, columns: Sequence[int] | np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        """Each patch among `columns`, with those of them that it holds."""
        chosen = np.asarray(columns, int)
        for patch in np.unique(self.patches[chosen]):
            yield self.patch_names[patch], chosen[self.patches[chosen] == patch]


def _numbered(keys: Iterable[object]) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
