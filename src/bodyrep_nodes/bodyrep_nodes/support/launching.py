"""What the launch files share. Only they import this, since it needs upstream's `launch`."""

import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, RegisterEventHandler
from launch.event_handlers import OnProcessExit
from launch.events.process import ProcessExited
from launch.logging import launch_config
from launch_ros.actions import Node

from bodyrep.declarations import Settings, refuse_unknown
from bodyrep_nodes.executables import GAVE_UP
from bodyrep_nodes.settings import Viewing
from bodyrep_nodes.support.assets import asset
from bodyrep_nodes.support.node_plan import NodePlan, tied_to_parent

S = TypeVar("S", bound=Settings)

TIED = tied_to_parent("INT")  # launch leaves its children running when it gets SIGTERM.
HELD = [*TIED, "env", "--block-signal=INT,TERM"]  # Our nodes unblock these once they can stop cleanly.


def describe(file: str, kind: type[S], actions: Callable[[LaunchContext, S], list[Action]]) -> LaunchDescription:
    """A launch file whose arguments are the settings of `kind`."""
    declarations = kind.declarations()

    def start(context: LaunchContext) -> list[Action]:
        if any(word.endswith(Path(file).name) for word in sys.argv):  # Not when another launch file includes this.
            refuse_unknown([argument.partition(":=")[0] for argument in context.argv if ":=" in argument], declarations)
        return actions(context, kind.from_text({name: context.launch_configurations[name] for name in declarations}))

    arguments = [
        DeclareLaunchArgument(name, default_value=each.default_text, description=f"{each.meaning} ({each.allowed})")
        for name, each in declarations.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])


def node(
    package: str, executable: str, environment: Mapping[str, str], prefix: Sequence[str] = TIED, **details: object
) -> Node:
    return Node(
        package=package,
        executable=executable,
        exec_name=executable,
        prefix=shlex.join(prefix),
        additional_env=environment,
        output="screen",
        **details,
    )


def graph(plans: Sequence[NodePlan], environment: Mapping[str, str], vital: Sequence[Action] = ()) -> list[Action]:
    """Our nodes, each restarted if it dies. The launch fails when one gives up, or when a `vital` action ends."""
    folder = Path(launch_config.log_dir)
    nodes = [
        node(
            "bodyrep_nodes",
            plan.executable,
            environment,
            [*HELD, *plan.interpreter],
            arguments=plan.arguments(folder),
            respawn=plan.restart,
            respawn_delay=1.0,
        )
        for plan in plans
    ]

    def on_exit(event: ProcessExited, context: LaunchContext) -> None:
        fatal = event.action in vital or (event.action in nodes and event.returncode == GAVE_UP)
        if fatal and not context.is_shutdown:  # Unlike the Shutdown action, this makes launch exit with a failure.
            raise RuntimeError(f"{event.process_name} ended with status {event.returncode}. Its last lines say why.")

    return [RegisterEventHandler(OnProcessExit(on_exit=on_exit)), *nodes]


def viewers(
    settings: Viewing, environment: Mapping[str, str], frame: str = "world", namespace: str = "", **rviz: Any
) -> list[Action]:
    """RViz and rqt, if they are asked for. `rviz` goes to its action."""
    place, actions = namespace.strip("/") or None, []
    if settings.rviz:
        arguments = ["-d", str(asset("config/bodyrep.rviz")), "-f", frame]
        actions.append(node("rviz2", "rviz2", environment, arguments=arguments, namespace=place, **rviz))
    if settings.rqt:  # It remembers for a day which plugins there are.
        arguments = ["--force-discover", "--perspective-file", str(asset("config/bodyrep.perspective"))]
        actions.append(node("rqt_gui", "rqt_gui", environment, arguments=arguments, namespace=place))
    return actions
