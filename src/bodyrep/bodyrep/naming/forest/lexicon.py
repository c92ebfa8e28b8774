"""Finds the names in sentences: it drops filler, and keeps together the words that belong together."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from scipy.special import kl_div

from bodyrep.naming.words import FUNCTION_WORDS, Phrase

# Shares of a word's uses.
BESIDE_NAMES = 0.4  # A word without a place of its own that is so often said along with a name is filler.
SELDOM = 0.08
PAIRED = 0.4
ALWAYS = 0.9

ABOVE_CHANCE, SURPRISE = 2.5, 5.0  # a factor, and nats

# In uses.
SEVERAL = 1.5
AMONG_SENTENCES, AMONG_LABELS = 6, 40  # It takes so many to be sure that a word has no place.

CHATTY = 0.1  # The share of utterances with filler above which a rare word next to a name is taken for filler too.
LONGEST_LINK = 4  # words, as in "back of the hand"


class Lexicon:
    def __init__(self, heard: Mapping[Phrase, float], local: Collection[str]) -> None:
        """`heard` says how often each phrase was. `local` words are heard in one place more than elsewhere."""
        self._local, self._total = set(local), sum(heard.values())
        self._uses: dict[str, float] = defaultdict(float)
        self._links: dict[Phrase, float] = defaultdict(float)
        beside: dict[str, float] = defaultdict(float)
        for phrase, count in heard.items():
            words = set(phrase) - FUNCTION_WORDS
            for word in words:
                self._uses[word] += count
                beside[word] += count * (not self._local.isdisjoint(words))
            for start, end in _links(phrase):
                self._links[phrase[start : end + 1]] += count
        usual = {word for word, uses in self._uses.items() if uses >= SEVERAL}
        suspects = {word for word in usual - self._local if beside[word] > BESIDE_NAMES * self._uses[word]}
        labels = sum(count for phrase, count in heard.items() if _is_label(phrase)) > ALWAYS * self._total
        labels &= len(heard) <= 2 * len(self._uses)
        if labels:  # "Pad" in "pad B" and "pad C".
            suspects = {word for word in suspects if self._uses[word] < ALWAYS * self._total}
        self._filler = {word for word in suspects if self._uses[word] >= (AMONG_LABELS if labels else AMONG_SENTENCES)}
        self._content = usual - suspects
        chatter = sum(count for phrase, count in heard.items() if not self._filler.isdisjoint(phrase))
        self._chatty = chatter > CHATTY * self._total
        self._as_spoken = labels and not self._filler
        self._glued = set(self._glue())
        self._ending: dict[str, float] = defaultdict(float)
        for phrase, count in heard.items():
            for run in self._runs(phrase):
                self._ending[run[-1]] += count

    def names_in(self, phrase: Phrase) -> set[Phrase]:
        if FUNCTION_WORDS.issuperset(phrase):  # Such as the label "A".
            return {phrase} if len(phrase) == 1 and phrase[0] in self._local else set()
        if self._as_spoken and _is_label(phrase):
            return {phrase}
        names = set()
        for run in self._runs(phrase):
            cuts = [end for start, end in _links(run) if not self._joined(run[start : end + 1])]
            names |= {run[start:end] for start, end in itertools.pairwise([0, *cuts, len(run)])}
        return names

    def _glue(self) -> Iterator[Phrase]:
        """Links in which one word is next to a name far more often than to other words, as "ring" is to "finger"."""
        for own, other in ((0, -1), (-1, 0)):
            linked: dict[str, float] = defaultdict(float)
            for link, count in self._links.items():
                linked[link[own]] += count
            for link, count in self._links.items():
                word, uses = link[own], self._uses[link[other]]
                if link[other] not in self._content or count < (PAIRED if own else SELDOM) * uses:
                    continue
                by_chance = (linked[word] - count + 0.5) * uses / (self._total - uses + 1)
                only_here = count > ALWAYS * self._uses[word]
                # If only hands are ever named, "hand" has no place of its own.
                head = own and len(link) == 2 and count > ALWAYS * uses and self._uses[word] > ALWAYS * self._total
                if head or (count > ABOVE_CHANCE * by_chance and (only_here or kl_div(count, by_chance) > SURPRISE)):
                    yield link

    def _runs(self, phrase: Phrase) -> Iterator[Phrase]:
        """The stretches without filler."""
        rare_is_filler = self._chatty and not self._content.isdisjoint(phrase)
        kept = [
            word in self._content or not (rare_is_filler or word in FUNCTION_WORDS or word in self._filler)
            for word in phrase
        ]
        for start, end in _links(phrase):
            link = phrase[start : end + 1]
            if link in self._glued or (len(link) > 2 and kept[start] and kept[end] and not self._links[link] > SEVERAL):
                kept[start : end + 1] = [True] * len(link)
        for keep, run in itertools.groupby(zip(kept, phrase, strict=True), lambda pair: pair[0]):
            if keep:
                yield tuple(word for _, word in run)

    def _joined(self, link: Phrase) -> bool:
        """Whether neighbours make one name, or are two in a row. "Left" leans on the next word, whichever that is."""
        uses = self._uses[link[0]], self._uses[link[-1]]
        leaning = self._ending[link[0]] < SELDOM * uses[0]
        return len(link) > 2 or link in self._glued or leaning or self._links[link] >= PAIRED * min(uses)


def _is_label(phrase: Phrase) -> bool:
    return len(phrase) < LONGEST_LINK and FUNCTION_WORDS.isdisjoint(phrase)


def _links(phrase: Phrase) -> Iterator[tuple[int, int]]:
    """The places of words that are next to each other, or joined by "of"."""
    places = [place for place, word in enumerate(phrase) if word not in FUNCTION_WORDS]
    for start, end in itertools.pairwise(places):
        if end == start + 1 or (phrase[start + 1] == "of" and end - start < LONGEST_LINK):
            yield start, end
