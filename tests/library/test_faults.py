"""Kills, full disks, damaged files, huge inputs, and words that look like code."""

import contextlib
import io
import json
import os
import resource
import signal
import subprocess
import sys
import time
import zipfile

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import wavfile

import bodyrep
from bodyrep import storage
from bodyrep.cli import main
from bodyrep.errors import BodyrepError, ModelFileError
from bodyrep.icub import dumper
from bodyrep.icub.config import TABLES, IcubConfig, RobotSettings
from bodyrep.naming.lessons import Lesson
from bodyrep.naming.namer import Namer
from bodyrep.naming.pupil import Pupil
from bodyrep.settings import LearnSettings, NamingSettings
from bodyrep.speech.sound import read_wav
from drawn_arm import DrawnArm

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs fork and resource limits")


@pytest.fixture(scope="module")
def model():
    return DrawnArm(seed=160).teach(bodyrep.BodyModel(), 3)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("faults")


@linux_only
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_hundred_kills_during_a_save_never_cost_the_model(model, tmp_path):
    model.save(path := tmp_path / "model.npz")
    start, rng, stored = time.monotonic(), np.random.default_rng(0), model.schema.stored()
    model.save(path)
    saving = time.monotonic() - start
    for _ in range(1000):
        if not (child := os.fork()):
            try:
                while True:
                    stored.write(path)
            finally:
                os._exit(1)
        time.sleep(rng.uniform(0, 2 * saving))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        assert bodyrep.BodyModel.load(path).touches == 3
        if (cut_short := len(list(tmp_path.glob(".*.tmp")))) == 100:
            break
    assert cut_short == 100
    storage.discard_drafts(path)
    assert list(tmp_path.iterdir()) == [path]


@linux_only
def test_a_write_that_the_system_cuts_short_never_costs_the_model(model, tmp_path):
    model.save(path := tmp_path / "model.npz")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size // 2, before[1]))
    try:
        with pytest.raises(ModelFileError, match="Cannot save"):
            model.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert list(tmp_path.iterdir()) == [path] and bodyrep.BodyModel.load(path).touches == 3


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-99]), "damaged"),
        (lambda path: np.savez(path, results=np.ones(3)), "no bodyrep header"),
        (lambda path: np.savez(path, header=json.dumps({"format": storage.BODY_MODEL, "version": 9})), "version 9"),
        (lambda path: path.unlink() or Namer(NamingSettings()).save(path), "bodyrep-names"),
    ],
)
def test_a_cut_foreign_or_newer_file_is_never_overwritten(model, tmp_path, make, cause):
    model.save(path := tmp_path / "theirs.npz")
    make(path)
    before = path.read_bytes()
    with pytest.raises(ModelFileError, match=rf"theirs\.npz.*{cause}"):
        model.save(path)
    assert path.read_bytes() == before


@linux_only
def test_huge_inputs_are_refused_under_a_memory_cap(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("header.npy", bytes(storage.MAX_BYTES + 1))
    (tmp_path / "skin.csv").write_text("patch,taxel\na,0-2000000000\n")
    program = """
import resource, struct, zlib, numpy as np, bodyrep
from scipy import sparse
from bodyrep.vision.encodings import decode_compressed, decode_raw
model, mapper, wide = bodyrep.BodyModel(), bodyrep.WordMapper, sparse.csr_array((1, 10**9))
def chunk(body):
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
png = b"\\x89PNG\\r\\n\\x1a\\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", 9000, 9000, 8, 2, 0, 0, 0)) + chunk(b"IDAT")
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 150 * 2**20,) * 2)
for act in (
    lambda: model.observe(0, np.broadcast_to(np.uint8(0), (50_000, 50_000, 3)), {"a": 0}),
    lambda: decode_raw(b"", 50_000, 50_000, 150_000, "rgb8"),
    lambda: decode_compressed(png),
    lambda: mapper().fit(wide, ["arm"]),
    lambda: mapper(layout="skin.csv").fit([[1]], ["arm"]),
    lambda: mapper().fit([[1]], ["arm " * 10**6]),
    lambda: mapper().fit(np.ones((200_001, 1)), [f"w{number}" for number in range(200_001)]),
    lambda: bodyrep.BodyModel.load("bomb.npz"),
):
    try:
        act()
    except bodyrep.BodyrepError as error:
        print(error)
"""
    refusals = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).splitlines()
    limits = ["8192"] * 3 + ["20000", "20000", "1000", "200000", str(storage.MAX_BYTES)]
    assert len(refusals) == len(limits) and all(map(str.__contains__, refusals, limits))


def test_words_and_names_stay_text_in_a_report(tmp_path):
    namer, evil = Namer(NamingSettings()), "<script>alert(1)</script>"
    namer.learn(3 * [Lesson(evil, (0, 1), {evil: 1}), Lesson("=1+1", (0, 1), {"=1+1": 1})])
    namer.save(tmp_path / "names.npz")
    model = bodyrep.BodyModel()
    for stamp, rgb, joints, touched in DrawnArm().frames(2):
        model.observe(stamp, rgb, {evil + name: angle for name, angle in joints.items()}, [evil, *touched])
    model.save(tmp_path / "body.npz")
    for name in ("names", "body"):
        assert main(["report", str(tmp_path / f"{name}.npz")]) == 0
        page = (tmp_path / f"{name}.html").read_text()
        assert "<script" not in page and "&lt;script&gt;" in page


def spliced(whole, place, cut, filling):
    at = int(place * len(whole))
    return whole[:at] + filling + whole[at + cut :]


SPLICES = st.floats(0, 1), st.integers(0, 8), st.binary(max_size=8)


@given(*SPLICES)
def test_a_damaged_model_file_opens_whole_or_is_refused(model, scratch, place, cut, filling):
    if not (scratch / "whole.npz").exists():
        model.save(scratch / "whole.npz")
    (scratch / "damaged.npz").write_bytes(spliced((scratch / "whole.npz").read_bytes(), place, cut, filling))
    joints = DrawnArm().exam().postures[0]
    with contextlib.suppress(ModelFileError):
        assert bodyrep.BodyModel.load(scratch / "damaged.npz").field(joints).peak == model.field(joints).peak


@given(st.floats(0, 0.2), *SPLICES[1:])
def test_a_damaged_wav_file_is_sound_or_refused(scratch, place, cut, filling):
    wavfile.write(whole := io.BytesIO(), 16_000, np.arange(100, dtype=np.int16))
    (scratch / "any.wav").write_bytes(spliced(whole.getvalue(), place, cut, filling))
    with contextlib.suppress(BodyrepError):
        assert read_wav(scratch / "any.wav")[0].ndim == 1


@given(*SPLICES)
def test_a_damaged_dumper_log_gives_events_or_is_refused(scratch, place, cut, filling):
    line = b"7 12.5 ((17 4 4 5) (0 0 0) (0 0 0) (0 0 0) (0 0 0) (0 0 1) (3 4) 9.5)\n"
    (scratch / "data.log").write_bytes(spliced(2 * line, place, cut, filling))
    with contextlib.suppress(BodyrepError):
        assert all(np.isfinite(event.stamp) for event in dumper.read_logs([scratch / "data.log"]))


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["raw", "/a", "head", "", "a b"])
TABLE = st.dictionaries(st.sampled_from(["torso", "all", "text", "camera"]), SCALARS | st.lists(SCALARS, max_size=2))


@given(st.dictionaries(st.sampled_from([*RobotSettings.declarations(), *TABLES]), SCALARS | TABLE, max_size=2))
def test_any_icub_file_is_read_or_refused(scratch, content):
    (scratch / "icub.yaml").write_text(yaml.safe_dump(content))
    with contextlib.suppress(BodyrepError):
        assert all(port.startswith("/") for port in IcubConfig.read(scratch / "icub.yaml").ports.values())


@given(st.sampled_from(list(LearnSettings.declarations())), st.text(max_size=6) | st.text("-.0129e²٣,naif", max_size=6))
def test_any_option_is_read_or_refused(name, text):
    with contextlib.suppress(BodyrepError):
        assert isinstance(getattr(LearnSettings.from_text({name: text}), name), type(getattr(LearnSettings, name)))


@given(st.sampled_from(["", "where is my ", "what did i touch"]), st.text(max_size=12))
def test_any_sentence_is_heard_and_an_unknown_name_is_never_placed(opening, rest):
    answer = Pupil(Namer(NamingSettings()), 1.0).hear(0.0, {opening + rest: 1.0})
    assert answer is None or not (answer.place and answer.place.skin)
