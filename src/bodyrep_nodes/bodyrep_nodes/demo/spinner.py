"""Runs a demo's own node while it waits, and keeps an eye on the processes and on stop signals."""

import time
from collections.abc import Callable, Collection

from rclpy.executors import SingleThreadedExecutor

from bodyrep_nodes.demo.health import HealthWatcher
from bodyrep_nodes.executables import StopRequest
from bodyrep_nodes.simulation.runner import RunFailed, Runner

START_PATIENCE = 90.0  # [s]


class Stopped(Exception):
    pass


class Spinner:
    def __init__(self, watcher: HealthWatcher, runner: Runner, stop: StopRequest | None = None) -> None:
        self._watcher, self._runner, self._stop = watcher, runner, stop
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(watcher)

    def until(self, done: Callable[[], bool], seconds: float) -> bool:
        deadline, next_check = time.monotonic() + seconds, 0.0
        while not done() and (now := time.monotonic()) < deadline:
            if self._stop:
                raise Stopped
            if now > next_check:
                self._runner.check()
                next_check = now + 0.2
            self._executor.spin_once(0.1)
        return done()

    def await_nodes(self, names: Collection[str]) -> None:
        if not self.until(lambda: self._watcher.health.keys() >= set(names), START_PATIENCE):
            silent = ", ".join(set(names) - self._watcher.health.keys())
            raise RunFailed(f"No word from {silent} in {START_PATIENCE:g} s. Is UDP on loopback blocked?")
