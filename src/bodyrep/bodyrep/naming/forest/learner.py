"""Keeps the counts that the default learner needs, and turns them into an atlas."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bodyrep.errors import SpeechError
from bodyrep.naming.atlas import Atlas, WordLearner, fading, spread
from bodyrep.naming.forest.affinity import Affinity
from bodyrep.naming.forest.homes import Homes, Mentions
from bodyrep.naming.forest.lexicon import Lexicon
from bodyrep.naming.forest.regions import Regions, Surveyor
from bodyrep.naming.forest.trees import Trees, grow
from bodyrep.naming.samples import Samples
from bodyrep.naming.words import FUNCTION_WORDS, Phrase, contains
from bodyrep.settings import MapperSettings
from bodyrep.touch.layout import SkinLayout

TREES = (4, 4)  # For each of the affinity's two guesses,
DOUBTS = (0.0, 3.0)  # and how much counts against it, in nats.
GROWTH = 1.1  # The trees and the lexicon are made again when their counts have grown by this factor.
MAX_PHRASES = 200_000
MAX_NAMES = 128
MAX_SCANNED = 512
STRANGE = 0.25  # The weight, towards "no name", of a pressed taxel that nothing is known of.
BROADEST = 400  # taxels. A touch of more, as of a patch that spikes, says nothing of which are neighbours.


@dataclass(frozen=True)
class _Skin:
    """The trees, as they were grown from the touches so far."""

    atoms: sparse.csr_array
    """(taxels, atoms)"""
    known: np.ndarray
    touches: int
    surveyor: Surveyor
    sample: Trees
    """One tree of each kind."""


class _ForestAtlas(Atlas):
    def __init__(self, skin: _Skin, words: list[Phrase], regions: Regions) -> None:
        self._skin, self._words, self._regions = skin, words, regions
        self.names = [words[index] for index in regions.distinct]

    def probabilities(self, pressed: sparse.csr_array) -> np.ndarray:
        votes = (pressed @ self._skin.atoms) @ self._regions.beliefs
        votes[:, 0] += STRANGE * (pressed @ ~self._skin.known) + 1e-9
        return votes / votes.sum(axis=1, keepdims=True)

    def coverage(self, phrase: Phrase) -> np.ndarray:
        """A name also covers the longer names that end in it, as "forearm" does "left forearm"."""
        inner = [place for place, word in enumerate(phrase) if word not in FUNCTION_WORDS]
        name = phrase[inner[0] : inner[-1] + 1] if inner else phrase
        meant = [word[-len(name) :] == name for word in self._words]
        if name and not any(meant):
            meant = [word[: len(name)] == name for word in self._words]
        return np.minimum(self._skin.atoms @ self._regions.coverage(np.flatnonzero(meant)), 1)

    def synonyms(self) -> list[list[Phrase]]:
        same = (self._regions.implies & self._regions.implies.T)[self._regions.distinct]
        return [[self._words[index] for index in np.flatnonzero(row)] for row in same if row.sum() > 1]


class ForestLearner(WordLearner):
    """Its memory grows with the different things that were said, not with the touches."""

    def __init__(
        self, settings: MapperSettings, width: int, homunculus: np.ndarray | None, layout: SkinLayout | None
    ) -> None:
        self._settings, self._homunculus, self._layout = settings, homunculus, layout
        self._together = sparse.csr_array((width, width))
        self._unpaired: list[sparse.csr_array] = []
        self._touches = 0
        self._felt = np.zeros(width)
        self._phrases: dict[Phrase, int] = {}
        self._votes = sparse.csr_array((0, width))
        self._utterances = 0
        self._skin: _Skin | None = None
        self._lexicon: Lexicon | None = None
        self._lexicon_from = 0
        self._names = _Incidence()

    def add(self, samples: Samples) -> None:
        if len(self._phrases) + sum(phrase not in self._phrases for phrase in samples.phrases) > MAX_PHRASES:
            raise SpeechError(f"A mapper takes at most {MAX_PHRASES} different utterances.")
        self._touches += samples.pressed.shape[0]
        shares = spread(samples.pressed)
        self._felt += shares.sum(axis=0)
        self._unpaired.append(samples.pressed)
        if len(self._unpaired) > 100:
            self._count_pairs()
        if self._skin and not self._skin.known[samples.pressed.indices].all():
            self._skin = None
        if not (count := int((worded := samples.worded).sum())):
            return
        gains = np.zeros(len(worded))
        gains[worded] = fading(count, self._settings.forgetting)
        said = samples.said.tocoo()
        rows = np.array([self._phrases.setdefault(phrase, len(self._phrases)) for phrase in samples.phrases])
        new = sparse.csr_array(
            (said.data * gains[said.row], (rows[said.col], said.row)), (len(self._phrases), len(gains))
        )
        self._votes.resize((len(self._phrases), self._votes.shape[1]))
        self._votes = self._votes * (1 - self._settings.forgetting) ** count + new @ shares
        self._utterances += count

    def atlas(self) -> Atlas | None:
        if self._skin is None or self._touches > GROWTH * self._skin.touches:
            self._skin = self._grown()
        skin, votes = self._skin, self._votes @ self._skin.atoms
        if self._lexicon is None or self._utterances > GROWTH * self._lexicon_from:
            self._lexicon, self._lexicon_from = self._read(skin, votes), self._utterances
            self._names = _Incidence()
        self._names.extend(map(self._lexicon.names_in, list(self._phrases)[self._names.rows :]))
        names, heard = self._names.mentions(votes)
        if not names:
            return None
        homes = Homes.scan(skin.sample, heard)
        kept = np.sort(np.argsort(-homes.surprise, kind="stable")[:MAX_NAMES])
        # Of "index" and "index finger", the whole name is to stand for both.
        uses = dict(zip([names[index] for index in kept], heard.counts.sum(axis=0)[kept].tolist(), strict=True))
        kept = kept[np.argsort([_is_part(name, uses) for name in uses], kind="stable")]
        regions = skin.surveyor.survey(heard[kept], homes[kept], self._felt @ skin.atoms)
        return _ForestAtlas(skin, [names[index] for index in kept], regions)

    def _count_pairs(self) -> None:
        """Equal touches are many, so each is multiplied out only once."""
        if self._unpaired:
            pressed, self._unpaired = sparse.csr_array(sparse.vstack(self._unpaired)), []
            keys = pressed @ np.random.default_rng(0).random(pressed.shape[1])
            _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
            distinct = pressed[firsts]
            sizes = np.diff(distinct.indptr)
            weighted = distinct.copy()
            weighted.data *= np.repeat(counts * (sizes <= BROADEST), sizes)
            weighted.eliminate_zeros()
            self._together = self._together + weighted.T.tocsr() @ distinct

    def _grown(self) -> _Skin:
        self._count_pairs()
        width = self._together.shape[0]
        worded = self._votes.sum(axis=0) > 0  # Even if only in a broad touch.
        together = self._together + sparse.csr_array((1e-6 * worded, np.arange(width), np.arange(width + 1)))
        affinity, rng = Affinity(together, self._homunculus, self._layout), np.random.default_rng(self._settings.seed)
        guesses, sizes = affinity.between_atoms(), np.bincount(affinity.atoms)
        kinds = [grow(guess, count, rng) for guess, count in zip(guesses, TREES, strict=True)]
        trees = Trees([tree for kind in kinds for tree in kind])
        leaks = trees.leaks(np.repeat(np.array(guesses) * np.outer(sizes, sizes), TREES, axis=0))
        shape = width, affinity.atoms.max() + 1
        atoms = sparse.csr_array((np.ones(len(affinity.taxels)), (affinity.taxels, affinity.atoms)), shape)
        surveyor = Surveyor(trees, leaks, np.repeat(DOUBTS, TREES))
        return _Skin(atoms, np.diff(atoms.indptr) > 0, self._touches, surveyor, Trees([kind[0] for kind in kinds]))

    def _read(self, skin: _Skin, votes: sparse.csr_array) -> Lexicon:
        incidence = _Incidence()
        incidence.extend({(word,) for word in phrase} for phrase in self._phrases)
        words, heard = incidence.mentions(votes)
        local = [words[index][0] for index in np.flatnonzero(Homes.scan(skin.sample, heard).surprise > 0)]
        counts = zip(self._phrases, votes.sum(axis=1).tolist(), strict=True)
        return Lexicon({phrase: count for phrase, count in counts if count > 0}, local)


class _Incidence:
    """Which terms each phrase holds."""

    def __init__(self) -> None:
        self._terms: dict[Phrase, int] = {}
        self._columns: list[int] = []
        self._starts = [0]

    @property
    def rows(self) -> int:
        return len(self._starts) - 1

    def extend(self, phrases: Iterable[set[Phrase]]) -> None:
        for terms in phrases:
            self._columns += [self._terms.setdefault(term, len(self._terms)) for term in sorted(terms)]
            self._starts.append(len(self._columns))

    def mentions(self, votes: sparse.csr_array) -> tuple[list[Phrase], Mentions]:
        """The commonest terms first, and the very latest, so that a new word is not crowded out."""
        holds = sparse.csr_array(
            (np.ones(len(self._columns)), self._columns, self._starts), (self.rows, len(self._terms))
        )
        counts, terms = holds.T.tocsr() @ votes, list(self._terms)
        latest_first = np.arange(len(terms))[::-1]
        kept = latest_first[np.argsort(-counts.sum(axis=1)[::-1].round(6), kind="stable")][:MAX_SCANNED]
        touches = (np.diff(holds.indptr) > 0) @ votes
        return [terms[index] for index in kept], Mentions(counts[kept].toarray().T, touches)


def _is_part(name: Phrase, uses: dict[Phrase, float]) -> bool:
    return any(len(other) > len(name) and 2 * uses[other] > uses[name] and contains(other, name) for other in uses)
