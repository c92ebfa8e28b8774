"""`./run icub-demo`: a stand-in iCub is touched and told the names over YARP, and then asked about its body."""

import argparse
import json
import os
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import rclpy
from bodyrep_msgs import msg
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import String

from bodyrep.icub.config import IcubConfig
from bodyrep.naming.namer import Namer
from bodyrep.report.page import Section, write_page
from bodyrep.report.skin_section import skin_section
from bodyrep.report.word_figures import naming_curve
from bodyrep.settings import NamingSettings
from bodyrep.simulation.icub_script import QUESTIONS
from bodyrep_nodes.demo.command import run_demo, set_aside
from bodyrep_nodes.demo.health import HealthWatcher
from bodyrep_nodes.demo.progress import progress_bar
from bodyrep_nodes.demo.spinner import Spinner
from bodyrep_nodes.executables import StopRequest
from bodyrep_nodes.icub import plan
from bodyrep_nodes.icub.network import NameServer, leave_the_network
from bodyrep_nodes.settings import IcubDemoSettings
from bodyrep_nodes.simulation.isolation import Isolation
from bodyrep_nodes.simulation.runner import RunFailed, Runner
from bodyrep_nodes.support.node_plan import NodePlan, names_beside
from bodyrep_nodes.support.stamps import stamp_from_ros

CONFIG = "joints: []\ncamera: none\nlayouts: {all: paper}\n"
FOR_A_LOG = "joints: []\ncamera: none\n"
PATIENCE = 60.0  # [s]
TOPICS = {
    **dict.fromkeys(("contact", "sim/true_contact"), msg.Contact),
    **dict.fromkeys(("touch_name", "sim/true_name"), msg.TouchName),
    "sim/spoken": String,
}


class IcubDemo:
    def __init__(self, settings: IcubDemoSettings, out: Path, stop: StopRequest) -> None:
        self._settings, self._out, self._stop = settings, out, stop
        self._started = time.monotonic()
        self._heard: dict[str, list[Any]] = {topic: [] for topic in TOPICS}
        self._config, self._names = out / "icub.yaml", names_beside(out / "model.npz")

    def run(self) -> None:
        settings, out = self._settings, self._out
        set_aside(self._names)
        self._config.write_text(FOR_A_LOG if settings.log else CONFIG)
        isolation, server = Isolation(), NameServer(out / "logs/yarp")
        if not (settings.private_network and leave_the_network()):
            print("There is no private network, so the stand-in's ports listen on every interface.", file=sys.stderr)
        os.environ.update(isolation.environment, ROS_LOG_DIR=str(out / "logs/ros"))
        print(f"Starting a YARP name server, the bridge and the nodes; results go to {out}", flush=True)
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        try:
            watcher = HealthWatcher("icub_demo")
            for topic, kind in TOPICS.items():
                watcher.create_subscription(kind, topic, self._heard[topic].append, 5000)
            with Runner(isolation.environment | server.environment, out / "logs") as runner:
                runner.start("yarpserver", server.command)
                self._play(runner, watcher)
        finally:
            rclpy.try_shutdown()
        self._report(int(watcher.facts["stand_in_icub"]["contacts"]), runner.restarts)

    def _play(self, runner: Runner, watcher: HealthWatcher) -> None:
        settings, spinner = self._settings, Spinner(watcher, runner, self._stop)
        nodes = plan.graph(self._config, self._out / "model.npz")
        runner.start_nodes(nodes)
        spinner.await_nodes([node.name for node in nodes])
        spinner.until(lambda: "Nothing publishes" not in watcher.health["linguistic_mapping"], PATIENCE)
        script: dict[str, object] = {
            "log": str(Path(settings.log).expanduser().absolute()) if settings.log else "",
            "config": str(self._config),
        }
        script |= {name: getattr(settings, name) for name in ("seed", "noise", "speed", "named")}
        script |= {"touches": settings.named + settings.tested, "duration": 0.04, "pause": 0.02, "scored": True}
        runner.start_nodes([NodePlan("stand_in_icub", "stand_in_icub", script)])
        truths, spoken = self._heard["sim/true_name"], self._heard["sim/spoken"]

        def done() -> bool:
            return len(spoken) == len(QUESTIONS) and watcher.facts.get("stand_in_icub", {}).get("state") == "done"

        with progress_bar(0 if settings.log else settings.named + settings.tested, "naming") as progress:
            while not done():
                if not spinner.until(lambda: len(truths) > progress.n or done(), PATIENCE):
                    raise RunFailed(f"Nothing has happened for {PATIENCE:g} s.{watcher.troubles}")
                progress.update(len(truths) - progress.n)

    def _scored(self) -> list[tuple[str, str]]:
        """Each touch's true name, and what it was called. A name that never came counts as wrong."""
        given = {(each.patch, _tick(each)): each.name for each in self._heard["touch_name"]}
        return [
            (each.name, max(given.get((each.patch, _tick(each) + step), "") for step in (-1, 0, 1)))
            for each in self._heard["sim/true_name"]
        ]

    def _report(self, sent: int, restarts: list[str]) -> None:
        settings, heard, scored = self._settings, self._heard, self._scored()
        firsts = {truth: index for index, (truth, _) in reversed(list(enumerate(scored)))}
        tested = [
            each
            for index, each in enumerate(scored)
            if (index > firsts[each[0]] if settings.log else index >= settings.named)
        ]
        received, true = (Counter(map(_entry, _pressed(heard[topic]))) for topic in ("contact", "sim/true_contact"))
        answers = dict(zip(QUESTIONS, (each.data for each in heard["sim/spoken"]), strict=True))
        summary = {
            "contacts_sent": sent,
            "contacts_received": received.total(),
            "contacts_matching": (received & true).total(),
            "touches": len(scored),
            "touches_scored": len(tested),
            "accuracy_percent": _percent_right(tested),
            "accuracy_by_part": {
                part: _percent_right([each for each in tested if each[0] == part]) for part in sorted(firsts)
            },
            "answers": answers,
            "node_restarts": restarts,
            "wall_seconds": round(time.monotonic() - self._started, 1),
        }
        namer = Namer.load(self._names, NamingSettings(layout=IcubConfig.read(self._config).layouts))
        lit = {(patch, taxel) for patch, taxels in namer.place("forearm").skin.items() for taxel in taxels}
        which = (
            "all but the first on each part"
            if settings.log
            else f"the last {settings.tested}, which came without words"
        )
        sections = [
            Section(
                "Naming",
                f"Each touch was named before its word was heard. The score is of {which}.",
                naming_curve([truth == name for truth, name in scored]),
            ),
            skin_section(namer.named_skin(), lit, "Where is my forearm?"),
        ]
        accuracy = summary["accuracy_percent"]
        facts = {
            "named right": "none scored" if accuracy is None else f"{accuracy:.1f}%",
            "contacts received": f"{received.total()} of {sent}",
        }
        write_page(self._out / "report.html", "An iCub learns what its parts are called", facts | answers, sections)
        (self._out / "summary.json").write_text(json.dumps(summary, indent=2) + "\n")
        for name, value in (answers | facts).items():
            print(f"{name:22} {value}")
        print(f"Open {self._out / 'report.html'}")


def _tick(message: msg.TouchName) -> int:
    """An envelope keeps a time to only 10 microseconds."""
    return round(stamp_from_ros(message.header) * 1e4)


def _entry(contact: msg.Contact) -> tuple[object, ...]:
    return contact.patch, *contact.taxels


def _pressed(contacts: Sequence[msg.Contact]) -> list[msg.Contact]:
    return [contact for contact in contacts if contact.taxels]


def _percent_right(scored: Sequence[tuple[str, str]]) -> float | None:
    return 100 * sum(truth == name for truth, name in scored) / len(scored) if scored else None


def main(stop: StopRequest) -> int:
    parser = argparse.ArgumentParser(prog="./run icub-demo", description=__doc__)
    return run_demo(parser, IcubDemoSettings, lambda settings, out: IcubDemo(settings, out, stop).run(), stop)
