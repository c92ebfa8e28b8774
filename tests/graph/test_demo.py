"""`./run demo`, as a user runs it."""

import contextlib
import json
import os
import re
import signal
import statistics
import subprocess
import time

import cv2
import numpy as np
import psutil
import pytest
from PIL import Image

import bodyrep


class Demo:
    def __init__(self, root, out, *options, **environment):
        self.out, self.children = out, set()
        self.process = psutil.Popen(
            [root / "run", "demo", "--out", out, *options],
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def watch(self, until=lambda: False):
        while self.process.poll() is None and not until():
            with contextlib.suppress(psutil.NoSuchProcess):
                self.children |= set(self.process.children(recursive=True))
            time.sleep(0.05)

    def touches(self):
        return bodyrep.BodyModel.load(self.out / "model.npz").touches if (self.out / "model.npz").exists() else 0

    def finish(self):
        """Its status and output, once it has left nothing behind."""
        self.watch()
        output = self.process.stdout.read()
        psutil.wait_procs(self.children, 10)
        assert not [child for child in self.children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]
        assert "Traceback" not in output + "".join(log.read_text() for log in self.out.glob("logs/*.log"))
        return self.process.returncode, output


@pytest.fixture
def demo(root, tmp_path):
    started = []

    def start(*options, out="out", **environment):
        started.append(Demo(root, tmp_path / out, *options, **environment))
        return started[-1]

    yield start
    for each in started:
        if each.process.poll() is None:
            each.process.kill()


def test_two_demos_at_once_each_learn_their_own(demo):
    runs = {
        25: demo("--touches", "25", "--no-naming", "--seed", "203", out="hand"),
        30: demo("--touches", "30", "--tool", "--no-naming", "--seed", "204", out="rake"),
    }
    domains = set()
    for touches, run in runs.items():
        status, output = run.finish()
        assert status == 0, output
        domains.add(re.search(r"ROS_DOMAIN_ID=(\d+)", output)[1])
        summary = json.loads((run.out / "summary.json").read_text())
        assert summary["touches"] == run.touches() == touches
        assert summary["error_percent"] < 2.5
        assert 0.99 * summary["frames_published"] <= summary["frames_processed"] <= summary["frames_published"]
        assert summary["frames_published"] <= 15 * touches
        report = (run.out / "report.html").read_text()
        assert report.count('src="data:image/png') == report.count("src=") == 4
        assert Image.open(run.out / "learning.gif").n_frames > 50
    assert len(domains) == 2


def test_it_names_its_parts_reaches_for_clicks_and_answers_to_a_light_in_the_dark(demo):
    run = demo("--touches", "25", "--reach", "--light-point", "--seed", "205")
    status, output = run.finish()
    assert status == 0, output
    summary = json.loads((run.out / "summary.json").read_text())
    assert statistics.median(100 if error is None else error for error in summary["reach_errors_percent"]) < 2
    assert summary["response_near"] > 0.7 and summary["response_far"] < 0.05
    assert (run.out / "report.html").read_text().count("src=") == 8
    assert summary["touches"] == 25 and summary["error_percent"] < 2.5
    assert summary["naming"]["unknown_word_answer"] == "I don't know."
    assert list(summary["naming"]["parts"]) == ["upper arm", "forearm", "hand"]
    for part in summary["naming"]["parts"].values():
        assert part["touches"] >= 28 and part["named_right_percent"] > 90
    assert statistics.median(part["on_link_percent"] for part in summary["naming"]["parts"].values()) > 90


@pytest.mark.thorough
def test_case_5_runs_the_published_model_among_three_targets(demo):
    run = demo("--touches", "3", "--case", "5")
    status, output = run.finish()
    assert status == 0, output
    assert bodyrep.BodyModel.load(run.out / "model.npz").settings.method == "hebbian"
    with Image.open(run.out / "learning.gif") as animation:
        animation.seek(5)
        black = np.array(animation.convert("L"))[20:220, :320] < 70
    assert sum(area > 100 for area in cv2.connectedComponentsWithStats(black.view(np.uint8))[2][1:, 4]) >= 3


@pytest.mark.parametrize(
    ("moment", "number"),
    [
        *(("importing", number) for number in (signal.SIGINT, signal.SIGTERM)),
        ("starting nodes", signal.SIGTERM),
        ("starting Gazebo", signal.SIGINT),
        ("learning", signal.SIGINT),
    ],
)
def test_a_signal_at_any_moment_stops_it_cleanly(demo, moment, number):
    run = demo("--no-naming")
    reached = {
        "importing": lambda: "bodyrep_nodes" in " ".join(run.process.cmdline()),
        "starting nodes": (run.out / "logs/saliency.log").exists,
        "starting Gazebo": (run.out / "logs/gazebo.log").exists,
        "learning": run.touches,
    }
    run.watch(reached[moment])
    autosaved = run.touches()
    if moment == "learning":
        time.sleep(2.5)
    os.killpg(run.process.pid, number)
    assert run.finish()[0] == 128 + number
    assert (run.out / "model.npz").exists()
    assert run.touches() > autosaved or moment != "learning"


def test_a_killed_demo_leaves_nothing_running(demo):
    run = demo("--no-naming")
    run.watch(run.touches)
    run.process.kill()
    assert run.finish()[0] == -signal.SIGKILL
    assert len(run.children) >= 10


def test_a_gazebo_that_dies_is_named(demo):
    run = demo("--no-naming")
    run.watch(run.touches)
    next(child for child in run.process.children() if any("table.sdf" in word for word in child.cmdline())).kill()
    status, output = run.finish()
    assert status == 1 and "Gazebo was ended by SIGKILL" in output
    assert run.touches()


def test_a_gazebo_that_cannot_render_is_named(demo):
    status, output = demo("--no-naming", "--render-patience", "8", __EGL_VENDOR_LIBRARY_FILENAMES=os.devnull).finish()
    assert status == 1 and "Gazebo" in output and "OpenGL" in output


@pytest.mark.thorough
def test_a_gazebo_that_never_renders_is_named(demo):
    status, output = demo("--no-naming", "--render-patience", "1").finish()
    assert status == 1 and "rendered no camera frame in 1 s" in output


def test_a_bad_option_is_named(demo):
    status, output = demo("--touches", "many").finish()
    assert status == 1 and "'touches' cannot be 'many'" in output
