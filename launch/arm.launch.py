"""The learning graph, on a physical arm: `ros2 launch bodyrep_bringup arm.launch.py --show-args`."""

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import LogInfo

from bodyrep_nodes.arm import plan
from bodyrep_nodes.settings import ArmLaunchSettings
from bodyrep_nodes.support import launching
from bodyrep_nodes.support.model_folder import model_file
from bodyrep_nodes.support.node_plan import in_namespace


def _arm(_: LaunchContext, settings: ArmLaunchSettings) -> list[Action]:
    config = plan.read_config(file := plan.config_file(settings.config), settings.camera)
    model = model_file(settings.model, settings.namespace, f"arm/{file.stem}.npz")
    nodes = in_namespace(plan.graph(config, model, settings.probe, settings.microphone), settings.namespace)
    motion = "The arm WILL MOVE about its present posture." if settings.probe else "Only watching: you move the arm."
    description = [("robot_description", config.arm.robot_description)]
    return [
        LogInfo(msg=f"Set up by {file}. {motion}"),
        *launching.graph(nodes, {}),
        *launching.viewers(settings, {}, config.arm.frame, settings.namespace, remappings=description),
    ]


def generate_launch_description() -> LaunchDescription:
    return launching.describe(__file__, ArmLaunchSettings, _arm)
