"""`./run demo`: Gazebo and the whole graph learn from nothing where the hand is, and what its parts are called."""

import argparse
import dataclasses
import json
import math
import os
import time
from pathlib import Path
from typing import Any

import rclpy
from rclpy.signals import SignalHandlerOptions

from bodyrep.schema.body_schema import BodySchema
from bodyrep.settings import METHODS, ModelSettings
from bodyrep_nodes.demo import acts
from bodyrep_nodes.demo.command import run_demo, set_aside
from bodyrep_nodes.demo.naming_act import NamingAct
from bodyrep_nodes.demo.progress import progress_bar
from bodyrep_nodes.demo.results import Results
from bodyrep_nodes.demo.spinner import Spinner
from bodyrep_nodes.demo.watcher import Watcher
from bodyrep_nodes.executables import StopRequest
from bodyrep_nodes.settings import DemoSettings
from bodyrep_nodes.simulation import plan
from bodyrep_nodes.simulation.assets import load_scene
from bodyrep_nodes.simulation.isolation import Isolation
from bodyrep_nodes.simulation.runner import GAZEBO, RunFailed, Runner
from bodyrep_nodes.support.node_plan import NodePlan, names_beside

FRAME_PATIENCE = 20.0  # [s]
TOUCH_PATIENCE = 40.0  # [simulated s]
DRAIN_PATIENCE = 3.0  # [s]


class Demo:
    def __init__(self, settings: DemoSettings, out: Path, stop: StopRequest) -> None:
        self._settings, self._out, self._stop = settings, out, stop
        self._started = time.monotonic()
        (other,) = set(METHODS) - {settings.method}
        self._models = {settings.method: out / "model.npz", other: out / f"{other}.npz"}
        self._lit = dataclasses.replace(settings, light_point=False)
        self._acts: list[acts.Act] = []
        self._naming: NamingAct | None = None
        self._nodes = plan.graph(self._lit, self._models[settings.method])
        own = next(node for node in self._nodes if node.name == "hebbian_integration")
        compared = NodePlan(
            "compared_integration",
            own.executable,
            {name: own.parameters[name] for name in ("find_delay", "max_lag")}
            | {"method": other, "model": str(self._models[other]), "freeze_after": settings.touches},
            {topic: f"compared/{topic}" for topic in ("estimate", "tool", "attention", "event")},
        )
        self._nodes.append(compared)
        self._learners = {settings.method: own, other: compared}

    def run(self) -> None:
        self._start_from_nothing()
        isolation = Isolation(self._settings.domain)
        os.environ.update(isolation.environment, ROS_LOG_DIR=str(self._out / "logs/ros"))
        print(
            f"Starting the nodes and Gazebo in ROS_DOMAIN_ID={isolation.domain}; results go to {self._out}", flush=True
        )
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        try:
            self._watcher = Watcher(self._learners)
            with Runner(isolation.environment, self._out / "logs") as self._runner:
                self._learn()
            self._restarts = self._runner.restarts
            if self._naming:
                self._acts[:0] = self._naming.result(self._models[self._settings.method])
            if self._settings.light_point:
                with Runner(isolation.environment, self._out / "logs/dark") as self._runner:
                    self._shine()
                self._restarts += self._runner.restarts
        finally:
            rclpy.try_shutdown()
        self._report()

    def _start_from_nothing(self) -> None:
        set_aside(names_beside(self._out / "model.npz"))
        for method, path in self._models.items():
            set_aside(path)
            BodySchema(ModelSettings(method=method)).save(path)

    def _start(self, spinner: Spinner, nodes: list[NodePlan], settings: DemoSettings) -> None:
        self._runner.start_nodes(nodes)
        self._runner.start_bridge()
        spinner.await_nodes(self._runner.processes)  # So that even Gazebo's first frame has someone to take it.
        self._runner.start_gazebo(settings)

    def _learn(self) -> None:
        watcher, goal = self._watcher, self._settings.touches
        spinner = Spinner(watcher, self._runner, self._stop)
        if self._settings.naming:
            self._naming = NamingAct(watcher, spinner.until, load_scene(), self._settings)
        self._start(spinner, self._nodes, self._lit)
        with progress_bar(goal, "hand") as progress:
            while not spinner.until(lambda: min(watcher.touches.values()) >= goal, 0.5):
                progress.update(min(watcher.touches.values()) - progress.n)
                self._check_progress()
            progress.update(goal - progress.n)
        self._moments = watcher.moments
        if self._naming:
            self._naming.play()
        if self._settings.reach:
            prober = next(node for node in self._nodes if node.name == "prober")
            self._acts.append(acts.reach(watcher, spinner.until, prober, load_scene(), self._settings))
        self._runner.stop(GAZEBO)
        spinner.until(
            lambda: time.monotonic() - watcher.frame_arrived > 0.3 and watcher.latest_estimate >= watcher.latest_frame,
            DRAIN_PATIENCE,
        )

    def _shine(self) -> None:
        """A second, dark world, in which the graph starts from the model that it has just saved."""
        method = self._settings.method
        self._watcher.destroy_node()  # Or frames would queue up for it.
        watcher = Watcher({method: self._learners[method]})
        spinner = Spinner(watcher, self._runner, self._stop)
        watcher.saving = False
        self._start(spinner, plan.graph(self._settings, self._models[method]), self._settings)
        self._acts.append(acts.light_point(watcher, spinner.until, load_scene()))

    def _check_progress(self) -> None:
        watcher = self._watcher
        if watcher.first_frame is None:
            return  # table_scene gives up on a Gazebo that never renders.
        if time.monotonic() - watcher.frame_arrived > FRAME_PATIENCE:
            raise RunFailed(f"Gazebo has sent no frame for {FRAME_PATIENCE:g} s. {self._runner.last_words(GAZEBO)}")
        if watcher.latest_frame - watcher.latest_touch > TOUCH_PATIENCE:
            raise RunFailed(f"No touch was learned in {TOUCH_PATIENCE:g} simulated seconds.{watcher.troubles}")

    def _report(self) -> None:
        settings, watcher = self._settings, self._watcher
        checkpoints = {
            method: [*watcher.checkpoints[method], BodySchema.load(path)] for method, path in self._models.items()
        }
        results = Results(settings, checkpoints, self._moments)
        # From Gazebo's stamps, so that a frame lost anywhere on the way still counts as published.
        # The first comes whenever rendering is ready, so the first interval may be short.
        intervals = (watcher.latest_frame - (watcher.first_frame or 0)) * settings.camera_rate
        published = 1 + math.ceil(round(intervals, 3))
        facts = {
            "frames processed": f"{watcher.frames_processed} of {published}",
            "simulated time": f"{watcher.latest_frame:.0f} s",
            "seed": str(settings.seed),
        }
        results.write_report(self._out / "report.html", facts, [act.section for act in self._acts])
        results.write_animation(self._out / "learning.gif")
        summary: dict[str, Any] = {
            "touches": results.touches,
            "wall_seconds": round(time.monotonic() - self._started, 1),
            "sim_seconds": round(watcher.latest_frame, 2),
            "frames_published": published,
            "frames_processed": watcher.frames_processed,
            **dataclasses.asdict(results.scores[settings.method]),
            "node_restarts": self._restarts,
            **{name: getattr(settings, name) for name in ("method", "seed", "tool", "case")},
            **{name: value for act in self._acts for name, value in act.summary.items()},
            "curves": {
                method: [{"touches": touches, **dataclasses.asdict(score)} for touches, score in curve.items()]
                for method, curve in results.curves.items()
            },
        }
        (self._out / "summary.json").write_text(json.dumps(summary, indent=2) + "\n")
        for method, score in results.scores.items():
            known = score.answered_percent > 50
            print(
                f"{method}:", f"error {score.error_percent:.2f}% of the image's width" if known else "does not know yet"
            )
        for name, part in summary.get("naming", {}).get("parts", {}).items():
            print(f"{name}: marked on its link in {part['on_link_percent']:.0f}% of new postures")
        if misses := summary.get("reach_errors_percent"):
            print("Reaching:", ", ".join("not reached" if miss is None else f"{miss:.1f}% off" for miss in misses))
        if (near := summary.get("response_near")) is not None:
            print(f"The neuron's response to a light near the body: {near:.2f}")
        print(f"Frames processed: {facts['frames processed']}. Open {self._out / 'report.html'}")


def main(stop: StopRequest) -> int:
    parser = argparse.ArgumentParser(prog="./run demo", description=__doc__)
    return run_demo(parser, DemoSettings, lambda settings, out: Demo(settings, out, stop).run(), stop)
