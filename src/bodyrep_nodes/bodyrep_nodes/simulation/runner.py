"""Starts Gazebo and the nodes as separate processes where there is no `ros2 launch`."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from ament_index_python.packages import get_package_prefix

from bodyrep.errors import BodyrepError
from bodyrep_nodes.executables import GAVE_UP
from bodyrep_nodes.settings import SimulationSettings
from bodyrep_nodes.simulation import plan
from bodyrep_nodes.support.assets import asset
from bodyrep_nodes.support.node_plan import NodePlan, tied_to_parent

GAZEBO = "gazebo"
MAX_RESTARTS = 5
PATIENCE = {GAZEBO: 3.0}  # [s] from asking a process to stop to killing it
NODE_PATIENCE = 20.0


class RunFailed(BodyrepError):
    pass


class Runner:
    """Restarts a node that dies. Leaving the `with` block stops everything."""

    def __init__(self, environment: Mapping[str, str], logs: Path) -> None:
        logs.mkdir(parents=True, exist_ok=True)
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.restarts: list[str] = []
        self._environment = {**os.environ, **environment, "ROS_LOG_DIR": str(logs / "ros")}
        self._logs = logs
        self._commands: dict[str, list[str]] = {}
        self._once: set[str] = set()
        self._scratch = tempfile.TemporaryDirectory(prefix="bodyrep-")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop(*self.processes)
        self._scratch.cleanup()

    def start_nodes(self, nodes: Iterable[NodePlan]) -> None:
        executables = Path(get_package_prefix("bodyrep_nodes"), "lib/bodyrep_nodes")
        for node in nodes:
            if not node.restart:
                self._once.add(node.full_name)
            arguments = node.arguments(Path(self._scratch.name))
            self.start(
                node.full_name,
                [*tied_to_parent("TERM"), *node.interpreter, str(executables / node.executable), *arguments],
            )

    def start_bridge(self) -> None:
        self.start_nodes([NodePlan("gz_bridge", "gz_bridge", {"config_file": str(asset(plan.BRIDGE_FILE))})])

    def start_gazebo(self, settings: SimulationSettings) -> None:
        self.start(GAZEBO, plan.gazebo_command(plan.write_world(settings, Path(self._scratch.name))))

    def check(self) -> None:
        """Call this often. It raises `RunFailed`, with the cause, when the run cannot go on."""
        for name, process in list(self.processes.items()):
            if (status := process.poll()) is None:
                continue
            ending = f"was ended by {signal.Signals(-status).name}" if status < 0 else f"exited with status {status}"
            if name == GAZEBO:
                raise RunFailed(f"Gazebo {ending}. {self.last_words(name)}")
            if status == GAVE_UP or name in self._once or self.restarts.count(name) == MAX_RESTARTS:
                gazebo = f"\n{self.last_words(GAZEBO)}" if name == "table_scene" and GAZEBO in self.processes else ""
                raise RunFailed(f"The node {name} {ending}. {self.last_words(name)}{gazebo}")
            self.restarts.append(name)
            self.start(name, self._commands[name])

    def stop(self, *names: str) -> None:
        stopping = {name: self.processes.pop(name) for name in names}
        for process in stopping.values():
            process.terminate()
        asked = time.monotonic()
        for name, process in stopping.items():
            try:
                process.wait(max(asked + PATIENCE.get(name, NODE_PATIENCE) - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()

    def last_words(self, name: str) -> str:
        """A process's first errors, which name the cause, or else the end of its log."""
        path = self._log(name)
        lines = re.sub(r"\x1b\[[\d;]*m", "", path.read_text(errors="replace")).splitlines()
        errors = [line for line in lines if re.search(r"\berr(or)?\b", line, re.IGNORECASE)]
        return "\n  ".join([f"Its log is {path}", *(line[:400] for line in errors[:4] or lines[-4:])])

    def _log(self, name: str) -> Path:
        return self._logs / f"{name.replace('/', '.')}.log"

    def start(self, name: str, command: list[str]) -> None:
        with self._log(name).open("a" if name in self._commands else "w") as log:
            # In a session of its own, so that Ctrl-C reaches only us, and we choose the order of stopping.
            self.processes[name] = subprocess.Popen(
                command, env=self._environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        self._commands[name] = command
