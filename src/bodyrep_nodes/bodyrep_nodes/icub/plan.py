"""What to start for an iCub. The launch file and the demo both follow this plan."""

from pathlib import Path

from bodyrep.icub.config import IcubConfig
from bodyrep_nodes.support.assets import asset
from bodyrep_nodes.support.node_plan import NodePlan, names_beside, read_graph


def config_file(given: str) -> Path:
    return Path(given).expanduser().absolute() if given else asset("config/icub.yaml")


def graph(config: Path, model: Path, microphone: str = "") -> list[NodePlan]:
    icub = IcubConfig.read(config)
    values = {
        "config": str(config),
        "model": str(model),
        "names": str(names_beside(model)),
        "layouts": list(icub.layouts),
        "working_part": icub.settings.working_part,
        "sees": "camera" in icub.ports and bool(icub.settings.joints),
        "microphone": microphone,
    }
    return read_graph("config/icub_graph.yaml", values)
