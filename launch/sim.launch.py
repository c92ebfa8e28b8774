"""Gazebo, ros_gz_bridge and the learning graph: `ros2 launch bodyrep_bringup sim.launch.py --show-args`."""

import os
import signal
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import EmitEvent, ExecuteProcess, LogInfo, RegisterEventHandler
from launch.event_handlers import OnShutdown
from launch.events import matches_action
from launch.events.process import SignalProcess
from launch.logging import launch_config

from bodyrep.errors import SettingError
from bodyrep_nodes.settings import LaunchSettings
from bodyrep_nodes.simulation import plan
from bodyrep_nodes.simulation.isolation import Isolation
from bodyrep_nodes.support import launching
from bodyrep_nodes.support.assets import asset
from bodyrep_nodes.support.model_folder import model_file
from bodyrep_nodes.support.node_plan import NodePlan, tied_to_parent

QUIET = "env --ignore-signal=INT"  # Until Gazebo handles Ctrl-C, its Ruby starter would print a backtrace.
# Jetty's window is a grandchild of `gz`, which passes no signal on. Ctrl-C does not reach such a group by itself.
AS_A_GROUP = ("timeout", "0")


def _simulation(context: LaunchContext, settings: LaunchSettings) -> list[Action]:
    isolation = Isolation(settings.domain)
    context.extend_globals({"bodyrep_isolation": isolation})  # It holds the domain for as long as the launch lasts.
    folder, environment = Path(launch_config.log_dir), isolation.environment
    model = model_file(settings.model, "", f"sim/{settings.model_name}")
    if settings.light_point and not model.exists():
        raise SettingError(
            f"The light point tests a learned model, and {model} does not exist. Launch without it first."
        )
    display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))

    def process(name: str, command: list[str], prefix: str | None = None) -> ExecuteProcess:
        return ExecuteProcess(name=name, cmd=command, prefix=prefix, additional_env=environment, output="screen")

    gazebo = process("gazebo", plan.gazebo_command(plan.write_world(settings, folder), display), QUIET)
    topics = {"config_file": str(asset(plan.BRIDGE_FILE))}
    actions = [
        LogInfo(msg=f"This simulation is on its own. To look in: export ROS_DOMAIN_ID={isolation.domain}"),
        *launching.graph(plan.graph(settings, model, settings.microphone), environment, vital=[gazebo]),
        launching.node("ros_gz_bridge", "parameter_bridge", environment, parameters=[topics], respawn=True),
        gazebo,
    ]
    if settings.gui and display:
        window = ["gz", "sim", "-g", "--gui-config", str(asset("config/gazebo_window.config"))]
        gui = process("gazebo_gui", [*tied_to_parent("TERM"), *AS_A_GROUP, *window])
        closing = EmitEvent(event=SignalProcess(signal_number=signal.SIGINT, process_matcher=matches_action(gui)))
        actions += [gui, RegisterEventHandler(OnShutdown(on_shutdown=[closing]))]
    if settings.rviz:
        publisher = "robot_state_publisher"
        urdf = NodePlan(publisher, "", {"robot_description": (folder / "arm.urdf").read_text()})
        actions.append(launching.node(publisher, publisher, environment, arguments=urdf.arguments(folder)))
    return [*actions, *launching.viewers(settings, environment, parameters=[{"use_sim_time": True}])]


def generate_launch_description() -> LaunchDescription:
    return launching.describe(__file__, LaunchSettings, _simulation)
