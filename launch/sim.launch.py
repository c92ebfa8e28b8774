"""Gazebo, ros_gz_bridge and the learning graph: `ros2 launch bodyrep_bringup sim.launch.py --show-args`."""

import os
import shlex
import sys
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    LogInfo,
    OpaqueFunction,
    RegisterEventHandler,
)
from launch.event_handlers import OnProcessExit
from launch.events.process import ProcessExited
from launch.logging import launch_config
from launch_ros.actions import Node

from bodyrep.errors import SettingError
from bodyrep.settings import refuse_unknown
from bodyrep_nodes.executables import GAVE_UP
from bodyrep_nodes.settings import LaunchSettings
from bodyrep_nodes.simulation import plan
from bodyrep_nodes.simulation.assets import asset
from bodyrep_nodes.simulation.isolation import Isolation
from bodyrep_nodes.support.model_folder import models_home

TIED = shlex.join(plan.tied_to_parent("INT"))  # launch leaves its children running when it gets SIGTERM.
HELD = f"{TIED} env --block-signal=INT,TERM"  # Our nodes unblock these once they can stop cleanly.
QUIET = "env --ignore-signal=INT"  # Until Gazebo handles Ctrl-C, its Ruby starter would print a backtrace.


def _simulation(context: LaunchContext) -> list[Action]:
    names = LaunchSettings.declarations()
    if any(word.endswith(Path(__file__).name) for word in sys.argv):  # Not when another launch file includes this.
        refuse_unknown([argument.partition(":=")[0] for argument in context.argv if ":=" in argument], names)
    settings = LaunchSettings.from_text({name: context.launch_configurations[name] for name in names})
    isolation = Isolation(settings.domain)
    context.extend_globals({"bodyrep_isolation": isolation})  # It holds the domain for as long as the launch lasts.
    folder, environment = Path(launch_config.log_dir), isolation.environment
    model = Path(settings.model or models_home() / "sim" / settings.model_name).expanduser().absolute()
    if settings.light_point and not model.exists():
        raise SettingError(
            f"The light point tests a learned model, and {model} does not exist. Launch without it first."
        )
    display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))

    def node(package: str, executable: str, prefix: str = TIED, **details: object) -> Node:
        return Node(
            package=package,
            executable=executable,
            exec_name=executable,
            prefix=prefix,
            additional_env=environment,
            output="screen",
            **details,
        )

    def process(name: str, command: list[str]) -> ExecuteProcess:
        return ExecuteProcess(
            name=name, cmd=command, prefix=QUIET, sigterm_timeout="2", additional_env=environment, output="screen"
        )

    gazebo = process("gazebo", plan.gazebo_command(plan.write_world(settings, folder), display))
    graph = [
        node(
            "bodyrep_nodes", entry.executable, HELD, arguments=entry.arguments(folder), respawn=True, respawn_delay=1.0
        )
        for entry in plan.graph(settings, model)
    ]
    bridge = node(
        "ros_gz_bridge", "parameter_bridge", parameters=[{"config_file": str(asset(plan.BRIDGE_FILE))}], respawn=True
    )

    def on_exit(event: ProcessExited, context: LaunchContext) -> None:
        fatal = event.action is gazebo or (event.action in graph and event.returncode == GAVE_UP)
        if fatal and not context.is_shutdown:  # Unlike the Shutdown action, this makes launch exit with a failure.
            raise RuntimeError(f"{event.process_name} ended with status {event.returncode}. Its last lines say why.")

    actions = [
        LogInfo(msg=f"This simulation is on its own. To look in: export ROS_DOMAIN_ID={isolation.domain}"),
        RegisterEventHandler(OnProcessExit(on_exit=on_exit)),
        *graph,
        bridge,
        gazebo,
    ]
    if settings.gui and display:
        actions.append(process("gazebo_gui", [*plan.tied_to_parent("KILL"), "gz", "sim", "-g"]))
    if settings.rviz:
        urdf = plan.NodePlan("robot_state_publisher", "", {"robot_description": (folder / "arm.urdf").read_text()})
        actions.append(node("robot_state_publisher", "robot_state_publisher", arguments=urdf.arguments(folder)))
        actions.append(
            node("rviz2", "rviz2", arguments=["-d", str(asset("config/sim.rviz"))], parameters=[{"use_sim_time": True}])
        )
    return actions


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(
            name, default_value=declaration.default_text, description=f"{declaration.meaning} ({declaration.allowed})"
        )
        for name, declaration in LaunchSettings.declarations().items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_simulation)])
