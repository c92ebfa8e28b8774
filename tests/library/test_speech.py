import numpy as np
import pytest
from scipy.io import wavfile
from scipy.signal import resample_poly

from bodyrep import BodyrepError
from bodyrep.naming.questions import UNKNOWN, it_is_here, you_touched
from bodyrep.settings import RecogniserSettings
from bodyrep.speech.pauses import PauseFinder
from bodyrep.speech.recogniser import Recogniser
from bodyrep.speech.sound import from_pcm, read_wav
from voices import RATE, in_noise, needs_speech, spoken

pytest.importorskip("pocketsphinx")
pytestmark = needs_speech


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser(RecogniserSettings())


def heard(recogniser, sound, rate=RATE):
    pauses = PauseFinder(rate)
    clips = [*pauses.feed(sound, 0, len(sound) / rate), *pauses.flush()]
    return [(clip.stamp, recogniser.recognise(clip.sound, rate)) for clip in clips]


@pytest.mark.parametrize(
    ("rate", "kind", "channels"),
    [(8000, "i2", 1), (11025, "u1", 1), (22050, "i2", 1), (44100, "i4", 2), (48000, "f4", 2), (96000, "i2", 1)],
)
def test_a_wav_file_is_understood_at_any_usual_rate(recogniser, tmp_path, rate, kind, channels):
    sound = np.repeat(resample_poly(spoken("this is your upper arm", "rms"), rate, RATE)[:, None], channels, axis=1)
    half = 1 if kind == "f4" else 2 ** (8 * int(kind[1]) - 1)
    wavfile.write(tmp_path / "said.wav", rate, (half * (sound + (kind == "u1"))).astype(kind))
    ((_, hypotheses),) = heard(recogniser, *read_wav(tmp_path / "said.wav"))
    assert next(iter(hypotheses)) == "this is your upper arm"


def test_a_noisy_stream_is_cut_at_its_pauses_and_other_talk_is_no_name(recogniser):
    texts = "thumb", "good morning everyone", "where is my forearm"
    clips = [np.pad(spoken(text, "rms"), RATE // 2) for text in texts]
    stamps, hypotheses = zip(
        *heard(recogniser, in_noise(np.concatenate(clips), 20, np.random.default_rng(0))), strict=True
    )
    assert [next(iter(each), "") for each in hypotheses] == ["thumb", "", "where is my forearm"]
    ends = 0.1 + np.cumsum(list(map(len, clips))) / RATE
    assert stamps == pytest.approx(ends - 0.35, abs=0.25)


def test_the_robots_own_answers_are_no_names(recogniser):
    rng, names = np.random.default_rng(0), ("thumb", "torso", "upper arm", "palm")
    answers = [*map(you_touched, names), *(it_is_here(name, {"right_forearm": 24}) for name in names), UNKNOWN]
    sounds = [in_noise(spoken(text, voice), 20, rng) for text in answers for voice in ("rms", "slt")]
    assert not any(hypotheses for sound in sounds for _, hypotheses in heard(recogniser, sound))


def test_alternatives_come_with_confidences(recogniser):
    rng = np.random.default_rng(0)
    results = [
        heard(recogniser, in_noise(spoken(text, "slt"), 10, rng))[0][1] for text in RecogniserSettings.vocabulary
    ]
    doubtful = [list(each.values()) for each in results if len(each) > 1]
    assert doubtful and all(sum(each) == pytest.approx(1) and each[0] == max(each) for each in doubtful)


def test_noise_and_silence_are_not_speech(recogniser):
    assert not heard(recogniser, np.random.default_rng(0).normal(0, 0.1, 5 * RATE).astype("f4"))
    assert not heard(recogniser, np.zeros(5 * RATE, "f4"))


def test_the_users_vocabulary_is_used():
    with pytest.raises(BodyrepError, match="The dictionary has no 'icub'"):
        Recogniser(RecogniserSettings(("elbow", "iCub")))
    own = Recogniser(RecogniserSettings(("elbow", "iCub"), pronunciations=("icub=AY K AH B",)))
    assert [next(iter(heard(own, spoken(text, "rms"))[0][1])) for text in ("elbow", "eye cub")] == ["elbow", "icub"]


def test_bad_sound_is_named(tmp_path):
    (tmp_path / "notes.wav").write_text("RIFF")
    for name, cause in {"notes.wav": "is no WAV file", "absent.wav": "No such file"}.items():
        with pytest.raises(BodyrepError, match=cause):
            read_wav(tmp_path / name)
    with pytest.raises(BodyrepError, match="no whole frames of 2"):
        from_pcm(bytes(6), 2)
