"""One word learner, one data set, one score."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from bodyrep.experiments.real_skin import RealSkin
from bodyrep.naming.estimator import WordMapper
from bodyrep.settings import VirtualSkinSettings
from bodyrep.simulation.virtual_skin import Touches, VirtualSkin, misspoken
from bodyrep.touch.homunculus import ROWS, train_homunculus
from bodyrep.touch.layout_files import read_taxels

CONTACTS, SAMPLES_IN_A_CONTACT = 2127, 30
HELD_OUT = 3000
WORDLESS = 20_000
BANDS = {
    **dict.fromkeys(("thumb", "index finger", "middle finger", "ring finger", "little finger"), 1),
    **{"palm": 2, "forearm": 5, "upper arm": 5, "torso": 7},
}
"""How many columns of the published homunculus each part has."""


@dataclass(frozen=True)
class WordTrial:
    method: str
    size: int
    noise: float
    seed: int


@dataclass(frozen=True)
class WordScore:
    """On held-out touches, in percent. "I don't know" counts as wrong."""

    accuracy: float
    by_part: dict[str, float]
    unanswered: float
    confidence: float
    """The mean, of the touches that were named."""

    @classmethod
    def of(cls, mapper: WordMapper, touches: Touches) -> "WordScore":
        names, confidences = mapper.name(touches.taxels)
        right, named = 100 * (names == touches.parts), names != ""
        by_part = {part: float(right[touches.parts == part].mean()) for part in BANDS}
        return cls(right.mean(), by_part, 100 * (1 - named.mean()), 100 * confidences.sum() / max(named.sum(), 1))


def paper_skin(seed: int = 0, noise: float = 0, realistic: bool = False) -> VirtualSkin:
    return VirtualSkin(read_taxels("paper"), VirtualSkinSettings(seed, noise, realistic))


def own_homunculus(masks: bool, seed: int) -> np.ndarray:
    """Like the published ones, it grows from touches that cross the modules' borders, and hears no words."""
    skin = VirtualSkin(read_taxels("paper"), VirtualSkinSettings(seed, realistic=True, dead=0, strays=0))
    bands = np.repeat(list(BANDS), ROWS * np.array(list(BANDS.values())))
    return train_homunculus(skin.touch(WORDLESS).taxels, bands[:, None] == skin.parts if masks else None, seed)


def taught(trial: WordTrial, homunculus: np.ndarray, realistic: bool) -> tuple[WordMapper, Touches]:
    """As in the paper, samples are drawn from contacts that last 30 each, and each sample has its own word."""
    skin = paper_skin(trial.seed, trial.noise, realistic)
    contacts = skin.touch(CONTACTS)
    drawn = np.random.default_rng([trial.seed, 4]).permutation(CONTACTS * SAMPLES_IN_A_CONTACT)[: trial.size]
    samples = contacts[drawn // SAMPLES_IN_A_CONTACT % len(contacts.parts)]
    mapper = WordMapper(trial.method, homunculus=homunculus, seed=trial.seed)
    return mapper.fit(samples.taxels, skin.words(samples.parts)), skin.touch(HELD_OUT)


def on_virtual_skin(trial: WordTrial, homunculus: np.ndarray, realistic: bool) -> WordScore:
    return WordScore.of(*taught(trial, homunculus, realistic))


def on_real_skin(trial: WordTrial, folder: Path) -> WordScore:
    """No layout or homunculus is given, but many touches without words are. A published method trains its own map."""
    skin, rng = _real_skin(folder), np.random.default_rng([trial.seed, 5])
    worded, wordless = skin.draw(trial.size, rng), skin.draw(WORDLESS, rng)
    words = [*misspoken(worded.parts, list(BANDS), trial.noise, rng).tolist(), *[""] * WORDLESS]
    mapper = WordMapper(trial.method, seed=trial.seed).fit(sparse.vstack([worded.taxels, wordless.taxels]), words)
    return WordScore.of(mapper, skin.draw(HELD_OUT, rng, held_out=True))


@functools.cache
def _real_skin(folder: Path) -> RealSkin:
    return RealSkin(folder, paper_skin())
