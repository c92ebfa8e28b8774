"""What to start for a simulation. The launch file and the demo both follow this plan."""

from pathlib import Path

from scipy.spatial.transform import Rotation

from bodyrep.simulation.descriptions import expand
from bodyrep.simulation.palettes import PALETTES, REFERENCE, Palette, teacher_colours
from bodyrep_nodes.settings import SimulationSettings, TeacherSettings
from bodyrep_nodes.simulation.assets import load_scene
from bodyrep_nodes.support.assets import asset
from bodyrep_nodes.support.node_plan import NodePlan, names_beside, read_graph, tied_to_parent

BRIDGE_FILE = "config/sim_bridge.yaml"


def _teaching(settings: SimulationSettings) -> bool:
    return settings.naming and not settings.light_point


def graph(settings: SimulationSettings, model: Path, microphone: str = "") -> list[NodePlan]:
    derived = {
        "model": str(model),
        "channels": list(settings.staged.channels),
        "ignore": [] if settings.staged.needs_touch else ["touch"],
        "microphone": microphone,
        "layout": [str(asset("config/sim_skin.csv"))],
        "tapping": not settings.light_point,
        "names": str(names_beside(model)),
        "teaching": _teaching(settings),
        "lesson_after": settings.touches or TeacherSettings.lesson_after,
    }
    return read_graph("config/sim_graph.yaml", vars(settings) | derived)


def write_world(settings: SimulationSettings, folder: Path) -> Path:
    palette = PALETTES[REFERENCE] if settings.case else Palette()
    for model in ("arm", "rake"):
        urdf = expand(asset(f"urdf/{model}.urdf.xacro"), skin=_teaching(settings), wrist_sensor=settings.wrist_sensor)
        (folder / f"{model}.urdf").write_text(palette.painted(urdf))
    teacher_skin, sleeve = (" ".join(map(str, rgb)) for rgb in teacher_colours(settings.seed))
    rack = load_scene().rack
    rack_pose = [*rack[:3, 3], *Rotation.from_matrix(rack[:3, :3]).as_euler("xyz")]
    world = folder / "table.sdf"
    world.write_text(
        expand(
            asset("worlds/table.sdf.xacro"),
            arm=folder / "arm.urdf",
            rake=folder / "rake.urdf",
            rack_pose=" ".join(f"{value:.6f}" for value in rack_pose),
            hidden_target=settings.staged.hidden_target,
            fixed_targets=settings.staged.fixed_targets,
            plain=palette.plain,
            target_scale=palette.target_scale,
            teacher=_teaching(settings),
            teacher_skin=teacher_skin,
            sleeve=sleeve,
            dark=settings.light_point,
            pace=settings.pace,
            camera_width=settings.camera_width,
            camera_rate=settings.camera_rate,
        )
    )
    return world


def gazebo_command(world: Path, display: bool = False) -> list[str]:
    """The server alone, and without a shell, so that a signal reaches it. It holds nothing worth saving."""
    rendering = [] if display else ["--headless-rendering"]
    return [*tied_to_parent("KILL"), "gz", "sim", "-s", "-r", *rendering, str(world)]
