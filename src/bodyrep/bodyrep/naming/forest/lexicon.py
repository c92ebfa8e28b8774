"""Finds the names in sentences: it drops filler, and keeps together the words that belong together."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from bodyrep.naming.words import FUNCTION_WORDS, Phrase

# Shares of a word's uses.
BESIDE_NAMES = 0.4  # A word without a place of its own that is so often said along with a name is filler,
BOUND = 0.7  # unless it is nearly always next to the same one.
PAIRED = 0.4
ENDS_A_NAME = 0.1  # What ends one less often, such as "left", leans on the next word.

ABOVE_CHANCE = 1.7
FEWEST_USES = 1.5
CHATTY = 0.1  # The share of utterances with filler above which a rare word next to a name is taken for filler too.
LONGEST_BRIDGE = 2  # function words, as in "back of the hand"


class Lexicon:
    def __init__(self, heard: Mapping[Phrase, float], local: Collection[str]) -> None:
        """`heard` says how often each phrase was. `local` words are heard in one place more than elsewhere."""
        self._local = set(local)
        self._uses: Counter[str] = Counter()
        self._pairs: Counter[Phrase] = Counter()
        named = self._local - FUNCTION_WORDS
        beside: Counter[str] = Counter()
        for phrase, count in heard.items():
            words = dict.fromkeys(set(phrase) - FUNCTION_WORDS, count)
            self._uses.update(words)
            self._pairs.update(dict.fromkeys(_pairs(phrase), count))
            if not named.isdisjoint(words):
                beside.update(words)
        self._total = sum(heard.values())
        bound = {word for pair in self._pairs for word in self._bound_in(pair, named)}
        self._named = named | bound
        unsure = {word for word, uses in self._uses.items() if beside[word] > BESIDE_NAMES * uses} - self._named
        self._filler = {word for word in unsure if self._uses[word] >= FEWEST_USES}
        chatter = sum(count for phrase, count in heard.items() if not self._filler.isdisjoint(phrase))
        self._chatty = chatter > CHATTY * self._total
        self._named |= {word for word, uses in self._uses.items() if uses >= FEWEST_USES} - self._filler
        self._ending: Counter[str] = Counter()
        for phrase, count in heard.items():
            self._ending.update({run[-1]: count for run in self._runs(phrase)})

    def names_in(self, phrase: Phrase) -> set[Phrase]:
        if FUNCTION_WORDS.issuperset(phrase):  # Such as the label "A".
            return {phrase} if self._local.issuperset(phrase) else set()
        names = set()
        for run in self._runs(phrase):
            places = [place for place, word in enumerate(run) if word not in FUNCTION_WORDS]
            cuts = [end for start, end in itertools.pairwise(places) if not self._joined(run[start : end + 1])]
            names |= {run[start:end] for start, end in itertools.pairwise([0, *cuts, len(run)])}
        return names

    def _bound_in(self, pair: Phrase, named: set[str]) -> Iterator[str]:
        """Such as "ring", whose place is not yet clear, before "finger"; or "hand", if only hands are named."""
        count = self._pairs[pair]
        for word, other in ((pair[0], pair[-1]), (pair[-1], pair[0])):
            if other in named and count >= FEWEST_USES:
                if count >= max(BOUND, ABOVE_CHANCE * self._uses[other] / self._total) * self._uses[word]:
                    yield word
        if len(pair) == 2 and pair[0] in named and min(count / self._uses[pair[0]], self._share(pair[1])) > 0.9:
            yield pair[1]

    def _share(self, word: str) -> float:
        return self._uses[word] / self._total

    def _runs(self, phrase: Phrase) -> Iterator[Phrase]:
        """The stretches without filler."""
        rare_is_filler = self._chatty and not self._named.isdisjoint(phrase)
        places = [
            place
            for place, word in enumerate(phrase)
            if word in self._named or not (rare_is_filler or word in FUNCTION_WORDS or word in self._filler)
        ]
        start = 0
        for index, place in enumerate(places):
            step = phrase[place : places[index + 1] + 1] if index + 1 < len(places) else ()
            if not (len(step) == 2 or self._bridged(step)):
                yield phrase[places[start] : place + 1]
                start = index + 1

    def _bridged(self, step: Phrase) -> bool:
        return step[1:2] == ("of",) and self._pairs[step] >= BOUND * self._uses[step[0]]

    def _joined(self, pair: Phrase) -> bool:
        """Whether neighbours make one name, as "upper arm" does, or are two names in a row."""
        uses = self._uses[pair[0]], self._uses[pair[-1]]
        leaning = self._ending[pair[0]] < ENDS_A_NAME * uses[0]
        return len(pair) > 2 or leaning or self._pairs[pair] >= PAIRED * min(uses)


def _pairs(phrase: Phrase) -> Iterator[Phrase]:
    """Neighbouring words, with any few function words between them."""
    places = [place for place, word in enumerate(phrase) if word not in FUNCTION_WORDS]
    return (phrase[start : end + 1] for start, end in itertools.pairwise(places) if end - start <= 1 + LONGEST_BRIDGE)
