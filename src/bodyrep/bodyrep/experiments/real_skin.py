"""Real touches on an iCub, recorded by Hoffmann, Straka, Farkaš, Vavrečka and Metta. They came without words."""

from pathlib import Path

import numpy as np
from scipy import io, sparse

from bodyrep.errors import SkinError
from bodyrep.simulation.virtual_skin import Touches, VirtualSkin

RECORDINGS = (
    *("RindivDigitsBCutCleaned", "Rpalm1thumbCut", "Rforearm1thumbCut"),
    *("Rupperarm1thumbACut", "torso1exper1thumbCCut"),
)
BLOCK = 250  # frames. Neighbouring frames are nearly equal, so every third block is held out whole.


class RealSkin:
    """A frame's true part is the one with the most pressed taxels."""

    def __init__(self, folder: Path, paper: VirtualSkin) -> None:
        try:
            stored = [io.loadmat(folder / f"{name}.mat") for name in RECORDINGS]
        except OSError as error:
            raise SkinError(f"Cannot read the iCub's touches: {error}") from None
        arrays = [sparse.csr_array(value) for each in stored for key, value in each.items() if key[0] != "_"]
        frames = sparse.csr_array(sparse.vstack(arrays))
        frames = frames[np.diff(frames.indptr) > 0]
        members = paper.parts[:, None] == np.array(paper.names)
        self._parts = (frames @ members.astype(int)).argmax(axis=1)
        self._all, self._shares = Touches(frames, np.array(paper.names)[self._parts]), paper.shares @ members

    def draw(self, count: int, rng: np.random.Generator, held_out: bool = False) -> Touches:
        """At the paper's frequencies of the parts."""
        chances = 1.0 * ((np.arange(len(self._parts)) // BLOCK % 3 == 2) == held_out)
        chances *= (self._shares / np.bincount(self._parts, chances))[self._parts]
        return self._all[rng.choice(len(chances), count, p=chances / chances.sum())]
