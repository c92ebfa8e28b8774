import json
import pickle

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from bodyrep import BodyrepError, WordMapper
from bodyrep.cli import main
from bodyrep.experiments.word_trials import WordTrial, on_real_skin, on_virtual_skin, paper_skin
from bodyrep.settings import NAMING_METHODS
from bodyrep.touch.homunculus import load_homunculus

SENTENCES = (
    *("This is your {}.", "{}", "I am touching your {} right now", "good robot, {} again"),
    *("now I poke a little at the {}", "{} is what we call it", "schau mal, {}"),
)
HAND = ["index finger", "middle finger", "ring finger", "little finger", "thumb", "palm"]


@pytest.fixture
def skin():
    return paper_skin(seed=300)


@pytest.fixture
def rng():
    return np.random.default_rng(300)


def taught(skin, say, count=1000, **options):
    touches = skin.touch(count)
    return WordMapper(**options).fit(touches.taxels.toarray(), [say(part) for part in touches.parts.tolist()])


def accuracy(mapper, skin):
    touches = skin.touch(2000)
    return mapper.score(touches.taxels, touches.parts)


def parts_under(mapper, name, skin):
    """Those that it mostly covers."""
    covered = np.isin(np.arange(len(skin.parts)), mapper.taxels_of(name))
    return [part for part in skin.names if covered[skin.parts == part].mean() > 0.5]


def test_names_are_found_in_sentences(skin, rng):
    mapper = taught(skin, lambda part: rng.choice(SENTENCES).format(part))
    assert accuracy(mapper, skin) > 0.99
    assert (
        parts_under(mapper, "my Upper Arm", skin) == ["upper arm"] and parts_under(mapper, "finger", skin) == HAND[:4]
    )
    assert not any(len(mapper.taxels_of(word)) for word in ("robot", "your", "schau", "tail", ""))


def test_synonyms_are_found(skin, rng):
    other = {"torso": "chest", "palm": "hollow of the hand", "little finger": "pinky"}
    mapper = taught(skin, lambda part: other.get(part, part) if rng.random() < 0.35 else part)
    assert {frozenset(group) for group in mapper.synonyms_} == set(map(frozenset, other.items()))
    assert parts_under(mapper, "pinky", skin) == ["little finger"]


def test_hand_covers_palm_and_fingers_and_a_touch_gets_the_most_specific_name(skin, rng):
    mapper = taught(skin, lambda part: "hand" if part in HAND and rng.random() < 0.55 else part)
    assert parts_under(mapper, "hand", skin) == HAND and accuracy(mapper, skin) > 0.99


@pytest.mark.parametrize("sides_said", [0, 0.5])
def test_one_word_covers_both_arms(skin, rng, sides_said):
    touches, right = skin.touch(2000), rng.random(2000) < 0.5
    taxels = np.hstack([touches.taxels.toarray() * side[:, None] for side in (~right, right)])
    sided = np.char.add(np.where(right, "right ", "left "), touches.parts)
    mapper = WordMapper().fit(taxels, np.where(rng.random(2000) < sides_said, sided, touches.parts))
    assert mapper.taxels_of("forearm").tolist() == np.flatnonzero(np.tile(skin.parts, 2) == "forearm").tolist()
    large = np.isin(touches.parts, ["forearm", "upper arm"])
    assert mapper.score(taxels[large], (sided if sides_said else touches.parts)[large]) > 0.97


@pytest.mark.parametrize(
    ("words", "names"),
    [
        (["हथेली", "ฝ่ามือ", "Épaule"], ["हथेली", "ฝ่ามือ", "épaule"]),
        (["pad A", "pad B", "pad I"], ["pad a", "pad b", "pad i"]),
        (
            ["here is the upper arm, great stuff", "not your knee, your hip", "this is not your hip"],
            ["upper arm", "hip", ""],
        ),
    ],
)
def test_names_come_out_as_they_were_meant(words, names):
    taxels = np.tile(np.kron(np.eye(3), np.ones(4)), (20, 1))
    said = [text.replace(", great stuff", "") if turn % 2 else text for turn in range(20) for text in words]
    assert WordMapper().fit(taxels, said).predict(taxels[:3]).tolist() == names


@pytest.mark.parametrize("touches", [3, 5])
def test_two_names_on_one_patch_are_no_synonyms_after_a_few_touches(skin, touches):
    many, coarse = skin.touch(500), np.where(np.isin(skin.parts, HAND[:5]), "fingers", skin.parts)
    words = coarse[many.taxels.toarray().argmax(axis=1)]
    few = np.concatenate([np.flatnonzero(words == word)[:touches] for word in np.unique(words)])
    mapper = WordMapper(layout="paper").fit(many.taxels[few], words[few])
    assert not mapper.synonyms_ and mapper.score(many.taxels[few], words[few]) > 0.85


def test_what_was_never_touched_or_never_named_is_not_known(skin):
    touches = skin.touch(1000)
    touches = touches[touches.parts != "thumb"]
    mapper = WordMapper().fit(touches.taxels, np.where(touches.parts == "forearm", "", touches.parts))
    probes = np.array([skin.parts == "thumb", skin.parts == "forearm", skin.parts == "palm", np.zeros(1154)])
    names, confidences = mapper.name(probes)
    assert names.tolist() == ["", "", "palm", ""] and confidences[2] > 0.95 and not confidences[[0, 1, 3]].any()


def test_confidence_falls_with_noise_about_as_accuracy_does():
    for noise, least, most in ((0, 0.97, 1), (0.8, 0.6, 0.97), (1, 0, 0.3)):
        skin = paper_skin(301, noise)
        touches, fresh = skin.touch(638), skin.touch(2000)
        names, confidences = WordMapper().fit(touches.taxels, skin.words(touches.parts)).name(fresh.taxels)
        assert least <= confidences.mean() <= most
        assert confidences.mean() == pytest.approx(np.mean(names == fresh.parts), abs=0.2)


def test_a_stream_teaches_what_a_batch_does_and_a_new_word_counts_at_once(skin):
    touches, mapper = skin.touch(700), WordMapper()
    old = touches[touches.parts != "thumb"]
    for start in range(0, len(old.parts), 50):
        mapper.partial_fit(old.taxels[start : start + 50], old.parts[start : start + 50]).predict(old.taxels[:1])
    thumb = [skin.parts == "thumb"]
    assert mapper.predict(thumb) == [""] and mapper.partial_fit(thumb, ["that's your thumb"]).predict(thumb) == [
        "thumb"
    ]
    assert accuracy(mapper, skin) > 0.98


def test_hypotheses_count_by_their_confidence(skin):
    wrong = dict(zip(skin.names, np.roll(skin.names, 1).tolist(), strict=True))
    assert accuracy(taught(skin, lambda part: {wrong[part]: 0.02, part: 0.9}), skin) > 0.99


@pytest.mark.parametrize("method", ["forest", "one_step"])
def test_forgetting_lets_a_part_be_renamed(method):
    taxels, words = np.eye(2)[[0, 1] * 40], ["arm", "leg"] * 30 + ["leg", "arm"] * 10
    mappers = (WordMapper(method, homunculus=30 * np.eye(2), forgetting=each, seed=2) for each in (0, 0.2))
    assert [mapper.fit(taxels, words).predict([[1, 0]])[0] for mapper in mappers] == ["arm", "leg"]


@pytest.mark.parametrize("method", NAMING_METHODS)
def test_it_is_a_scikit_learn_estimator(skin, method):
    touches, mapper = skin.touch(300), WordMapper(method)
    with pytest.raises(NotFittedError):
        mapper.predict(touches.taxels)
    assert cross_val_score(clone(mapper), touches.taxels, touches.parts, cv=2).mean() > 0.3
    copy = pickle.loads(pickle.dumps(mapper.fit(touches.taxels, touches.parts)))
    assert (copy.predict(touches.taxels) == mapper.predict(touches.taxels)).all() and len(
        copy.taxels_of(copy.names_[0])
    )


@pytest.mark.parametrize(
    ("taxels", "words", "cause"),
    [
        ([1, 0], ["a", "b"], r"\(samples, taxels\)"),
        ([[1, 0]], ["a", "b"], "1 samples of taxels, but words for 2"),
        ([[1, 0]], "arm", "a list"),
        ([[1, 0]], [3], "text"),
        ([[1, 0]], [{"arm": 90}], "from 0 to 1"),
        ([[1, np.nan]], ["arm"], "NaN"),
        ([[1, 0, 0]], ["arm"], "2 taxels, not 3"),
        ([[1, 0]], ["a" * 2000], "the limit is 1000"),
    ],
)
def test_bad_samples_are_named_and_change_nothing(taxels, words, cause):
    mapper = WordMapper().fit(np.eye(2), ["arm", "leg"])
    before = mapper.predict_proba(np.eye(2))
    with pytest.raises(BodyrepError, match=cause):
        mapper.partial_fit(taxels, words)
    assert (mapper.predict_proba(np.eye(2)) == before).all()


@example([([True, False, False], "hello robot")], "forest")
@example([([True, False, False], "a")], "sequential")
@given(
    st.lists(st.tuples(st.lists(st.booleans(), min_size=3, max_size=3), st.text("a of b?", max_size=8)), max_size=8),
    st.sampled_from(["forest", "forest", "sequential"]),
)
def test_any_few_samples_give_probabilities(samples, method):
    taxels = np.reshape([pressed for pressed, _ in samples], (-1, 3))
    mapper = WordMapper(method).fit(taxels, [words for _, words in samples])
    assert mapper.predict_proba(np.eye(3)).sum(axis=1) == pytest.approx(1)
    assert set(mapper.taxels_of("b")) <= {0, 1, 2} and set(mapper.names_) <= set(mapper.classes_)


def test_with_the_published_homunculus_sequential_beats_one_step_and_the_default_beats_both(shared):
    homunculus = load_homunculus(shared("icub_skin/150715p4o01.mat"))
    errors = {
        method: 100
        - np.mean(
            [on_virtual_skin(WordTrial(method, 638, 0.3, seed), homunculus, False).accuracy for seed in (300, 301)]
        )
        for method in NAMING_METHODS
    }
    sequential = errors["sequential"], errors["sequential_code"]
    assert errors["one_step"] - 12 > max(sequential) and min(sequential) > 10 * errors["forest"]


@pytest.mark.parametrize(("noise", "least"), [(0.6, 97), (0.8, 86)])
def test_real_touches_are_named_with_no_layout(shared, noise, least):
    scores = [on_real_skin(WordTrial("forest", 638, noise, seed), shared("icub_skin")) for seed in range(300, 315)]
    assert np.mean([list(score.by_part.values()) for score in scores]) > least


def test_the_experiment_draws_the_papers_figures(tmp_path):
    assert main(["experiment", "body-words", "--largest", "64", "--seeds", "1", "--out", str(tmp_path)]) == 0
    assert {path.stem for path in tmp_path.glob("*.png")} == {"accuracy", "parts", "homunculus"}
    rows = json.loads((tmp_path / "summary.json").read_text())["results"]
    by_noise = {row["noise"]: row["accuracy"] for row in rows if (row["method"], row["size"]) == ("forest", 128)}
    assert len(rows) == 50 and by_noise[0] > 95 and by_noise[1] < 40
