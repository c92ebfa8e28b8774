"""The YARP bridge and the learning graph, on an iCub: `ros2 launch bodyrep_bringup icub.launch.py --show-args`."""

from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription

from bodyrep.icub.config import IcubConfig
from bodyrep_nodes.icub import plan
from bodyrep_nodes.settings import IcubLaunchSettings
from bodyrep_nodes.support import launching
from bodyrep_nodes.support.model_folder import models_home


def _icub(_: LaunchContext, settings: IcubLaunchSettings) -> list[Action]:
    config = plan.config_file(settings.config)
    robot = IcubConfig.read(config).settings.robot.strip("/").replace("/", "-")
    model = Path(settings.model or models_home() / "icub" / f"{robot}.npz").expanduser().absolute()
    return launching.graph(plan.graph(config, model, settings.microphone), {})


def generate_launch_description() -> LaunchDescription:
    return launching.describe(__file__, IcubLaunchSettings, _icub)
