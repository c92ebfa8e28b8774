"""The YARP bridge and the learning graph, on an iCub: `ros2 launch bodyrep_bringup icub.launch.py --show-args`."""

from launch import Action, LaunchContext, LaunchDescription

from bodyrep.icub.config import IcubConfig
from bodyrep_nodes.icub import plan
from bodyrep_nodes.settings import IcubLaunchSettings
from bodyrep_nodes.support import launching
from bodyrep_nodes.support.model_folder import model_file
from bodyrep_nodes.support.node_plan import in_namespace


def _icub(_: LaunchContext, settings: IcubLaunchSettings) -> list[Action]:
    config = plan.config_file(settings.config)
    robot = IcubConfig.read(config).settings.robot.strip("/").replace("/", "-")
    model = model_file(settings.model, settings.namespace, f"icub/{robot}.npz")
    nodes = in_namespace(plan.graph(config, model, settings.microphone), settings.namespace)
    return [*launching.graph(nodes, {}), *launching.viewers(settings, {}, namespace=settings.namespace)]


def generate_launch_description() -> LaunchDescription:
    return launching.describe(__file__, IcubLaunchSettings, _icub)
