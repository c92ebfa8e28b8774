"""Writes docs/settings.md from the settings' declarations."""

from bodyrep.arm.config import ArmSettings, ArmTouchSettings
from bodyrep.declarations import Settings
from bodyrep.experiments.settings import EXPERIMENTS
from bodyrep.icub.config import RobotSettings
from bodyrep.settings import (
    BagSettings,
    LearnSettings,
    MapperSettings,
    ModelSettings,
    ProbingSettings,
    VirtualTeacherSettings,
)
from bodyrep_nodes import settings

INTRODUCTION = """# Settings

Generated from the declarations by `./run python -m bodyrep_nodes.reference > docs/settings.md`.
A number may be written `1` or `1.0`. On a command line, write `camera_width` as `--camera-width`.
[The nodes](nodes.md) lists the parameters that can be set while a node runs.
"""

GROUPS: dict[str, type[Settings]] = {
    "`sim.launch.py`": settings.LaunchSettings,
    "`./run demo`": settings.DemoSettings,
    "`arm.launch.py`": settings.ArmLaunchSettings,
    "An arm's file": ArmSettings,
    "An arm's file, under `touch`": ArmTouchSettings,
    "An arm's file, under `probing`": ProbingSettings,
    "`icub.launch.py`": settings.IcubLaunchSettings,
    "The YARP bridge's file": RobotSettings,
    "`./run icub-demo`": settings.IcubDemoSettings,
    "`bodyrep check`": BagSettings,
    "`bodyrep learn`": LearnSettings,
    "`bodyrep.BodyModel`": ModelSettings,
    "`bodyrep.WordMapper`": MapperSettings,
    **{f"`bodyrep experiment {name}`": kind for name, (kind, _) in EXPERIMENTS.items()},
    "Node `saliency`": settings.SaliencySettings,
    "Node `posture_som`": settings.PostureNodeSettings,
    "Node `touch`": settings.TouchNodeSettings,
    "Node `hebbian_integration`": settings.IntegrationSettings,
    "Node `linguistic_mapping`": settings.LinguisticSettings,
    "Node `speech`": settings.SpeechSettings,
    "Node `skin_contact_generator`": VirtualTeacherSettings,
    "Node `inspector`": settings.InspectorSettings,
    "Node `arm_prober`": settings.ArmProberSettings,
    "Node `prober`": settings.ProberSettings,
    "Node `table_scene`": settings.TableSettings,
    "Node `teacher`": settings.TeacherSettings,
    "Node `yarp_bridge`": settings.YarpSettings,
    "Node `stand_in_icub`": settings.StandInSettings,
}


def page() -> str:
    lines = [INTRODUCTION]
    for title, kind in GROUPS.items():
        lines += [f"## {title}", "", "| Name | Default | Takes | Meaning |", "|---|---|---|---|"]
        for name, declared in kind.declarations().items():
            lines.append(f"| `{name}` | {declared.default_text} | {declared.allowed} | {declared.meaning} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
