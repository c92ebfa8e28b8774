import numpy as np
import pytest

import bodyrep
from bodyrep import BodyrepError
from bodyrep.naming.namer import Namer
from bodyrep.naming.pupil import Pupil
from bodyrep.settings import NamingSettings
from bodyrep.touch.contact import Contact

PARTS = {"forearm": ("arm", (0, 1)), "elbow": ("arm", (70, 71)), "left cheek": ("head", (3,))}


@pytest.fixture
def pupil():
    return Pupil(Namer(NamingSettings()), window=2)


def play(pupil, events):
    """`events` are (time, part), (time, part, "off") or (time, None, words). Returns the names given at the onsets."""
    named = []
    for stamp, part, *more in sorted(events, key=lambda event: event[0]):
        pupil.settle(stamp)
        if part is None:
            pupil.hear(stamp, {more[0]: 1})
        elif name := pupil.feel(Contact(stamp, PARTS[part][0], () if more else PARTS[part][1])):
            named.append(name[0])
    return named


def lesson(parts, speaking_after):
    for index, part in enumerate(parts):
        onset = 10 + 3 * index
        yield from ((onset, part), (onset + 1, part, "off"), (onset + speaking_after, None, f"this is your {part}"))


def ask(pupil, text, stamp=1000):
    return pupil.hear(stamp, {text: 1})


@pytest.mark.parametrize("speaking_after", [-1.3, -0.3, 0.5, 1.4, 2.1])
def test_words_may_come_before_during_or_after_the_touch(pupil, speaking_after):
    parts = np.random.default_rng(0).choice(list(PARTS), 30).tolist()
    named = play(pupil, lesson(parts, speaking_after))
    assert named[0] == "" and named[-15:] == parts[-15:]
    assert [list(each.said) for each in pupil.namer.worded[:29]] == [[f"this is your {part}"] for part in parts[:29]]


def test_a_long_touch_is_one_vote(pupil):
    ticks = [(100 + step / 10, "forearm") for step in range(300)]
    play(pupil, [*ticks, *((100 + second, None, "thumb") for second in range(1, 30, 3)), (130, "forearm", "off")])
    play(pupil, [(130.5, None, "your thumb")])
    pupil.settle(200)
    assert [(each.taxels, each.said) for each in pupil.namer.worded] == [((0, 1), {"thumb": pytest.approx(1)})]


def test_a_late_recognition_finds_its_touch_and_a_stray_word_finds_none(pupil):
    play(pupil, [(1, "forearm"), (2, "forearm", "off"), (3, "left cheek"), (4, "left cheek", "off")])
    pupil.settle(8)
    pupil.hear(1.5, {"forearm": 1})
    play(pupil, [(12, None, "lunch")])
    pupil.settle(20)
    assert [(each.patch, each.said) for each in pupil.namer.worded] == [("arm", {"forearm": 1})]
    assert pupil.lessons.unpaired == 1


def test_questions_are_answered_and_teach_nothing(pupil):
    assert ask(pupil, "Where is my forearm?").sentence == ask(pupil, "what did I touch").sentence == "I don't know."
    play(pupil, lesson(list(PARTS) * 4, 0.5))
    answer = ask(pupil, "Robot, where's your forearm, please?", 44.5)
    assert answer.sentence == "My forearm is here, on 2 taxels of the patch arm."
    assert list(answer.place.skin["arm"]) == [0, 1] and answer.place.confidence > 0.9 and not answer.place.patches
    assert ask(pupil, "show me your cheek", 44.6).place.patches == ("head",)
    assert ask(pupil, "what is this?", 44.7).sentence == "You touched my left cheek."
    assert ask(pupil, "where is my tail", 44.8).sentence == "I don't know."
    assert pupil.feel(Contact(50, "back", (1,))) == ("", 0) and len(pupil.namer.worded) == 12


def test_its_own_answers_teach_it_nothing(pupil):
    play(pupil, lesson(list(PARTS), 0.5))
    for stamp, question in enumerate(("what is this", "where is your elbow", "where is your tail"), 3):
        play(pupil, [(10 * stamp, "forearm"), (10 * stamp + 0.2, "forearm", "off")])
        pupil.hear(10 * stamp + 1, {ask(pupil, question, 10 * stamp + 0.5).sentence: 1})
    pupil.settle(100)
    assert len(pupil.namer.worded) == len(PARTS)


def test_a_word_counts_while_its_touch_goes_on(pupil):
    play(pupil, [(1, "forearm"), (1.5, None, "forearm")])
    assert ask(pupil, "what did I touch?", 1.6).sentence == "You touched my forearm."


def test_the_names_are_saved_and_resumed(pupil, tmp_path):
    play(pupil, [*lesson(list(PARTS) * 4, 0.5), (90, "elbow"), (91, "elbow", "off")])
    pupil.settle(100)
    pupil.namer.save(path := tmp_path / "names.npz")
    resumed = Namer.load(path, NamingSettings(layout=("paper",)))
    assert (resumed.worded, resumed.wordless) == (pupil.namer.worded, pupil.namer.wordless) and resumed.wordless
    assert [resumed.name(*touch)[0] for touch in PARTS.values()] == list(PARTS)
    with pytest.raises(BodyrepError, match="has the format bodyrep-names"):
        bodyrep.BodyModel.load(path)


def test_a_skin_past_the_limit_is_refused_and_the_rest_kept(pupil):
    play(pupil, lesson(list(PARTS) * 2, 0.5))
    with pytest.raises(BodyrepError, match="taxel"):
        pupil.feel(Contact(40, "arm", tuple(range(0, 10**7, 1000))))
    assert pupil.feel(Contact(41, "head", (3,)))[0] == "left cheek"
