"""The settings of the learning stages."""

from dataclasses import dataclass

from bodyrep.declarations import Settings, redeclared, setting
from bodyrep.errors import SettingError

CHANNELS = ("intensity", "colour", "orientation", "flicker", "flow")
CUES = ("saliency", "posture_map", "touch")
METHODS = ("extremity", "hebbian")
TOUCH_SOURCES = ("switch", "wrench", "effort", "gripper", "key")


@dataclass(frozen=True)
class Seeded(Settings):
    seed: int = setting(0, "Seeds every random choice.", limits=(0, 2**31 - 1))


@dataclass(frozen=True)
class VisionSettings(Seeded):
    channels: tuple[str, ...] = setting(CHANNELS, "The saliency channels that are on.", choices=CHANNELS)


@dataclass(frozen=True)
class Stamped(Settings):
    stamps: str = setting(
        "header", "Time messages by their header, unless that is zero, or by arrival.", choices=("header", "arrival")
    )


@dataclass(frozen=True)
class JointChoice(Settings):
    joints: tuple[str, ...] = setting((), "The joints that make up a posture; empty for all that move.")


@dataclass(frozen=True)
class PostureSettings(JointChoice, Seeded):
    map_side: int = setting(8, "The posture map has this many units each way.", limits=(2, 32))


@dataclass(frozen=True)
class MethodChoice(Settings):
    method: str = setting(
        "extremity", "The learner: `extremity` is ours, `hebbian` the published one.", choices=METHODS
    )


@dataclass(frozen=True)
class SchemaSettings(MethodChoice):
    working_part: str = setting("hand", "The part at the arm's far end, which also feels a held tool.")
    camera_delay: float = setting(
        0.0, "How much later a frame is stamped than the moment that it shows.", unit="s", limits=(-1, 1)
    )
    find_delay: bool = setting(True, "Correct `camera_delay` from the data: image motion against joint speed.")
    ignore: tuple[str, ...] = setting(
        (), "Cues to do without. Without touch, `hebbian` learns from every frame.", choices=CUES
    )
    beta: float = setting(
        100.0, "`hebbian`: how fast posture activity falls off from the winner.", unit="1/rad²", limits=(0, 10_000)
    )
    gamma: float = setting(
        1.0, "`hebbian`: how fast attention falls off from the attended cell.", unit="1/cell²", limits=(0, 1000)
    )
    epsilon: float = setting(0.05, "`hebbian`: the learning rate.", limits=(0.0001, 100))


@dataclass(frozen=True)
class ModelSettings(VisionSettings, PostureSettings, SchemaSettings):
    """Everything that `BodyModel` takes."""

    find_delay: bool = setting(False, "Correct `camera_delay` from the data. The first seconds are then learned late.")


@dataclass(frozen=True)
class TouchSettings(Settings):
    patch: str = setting("hand", "The part of the body that the touches are on.")
    source: str = setting("switch", "What tells of a touch. A key press always does.", choices=TOUCH_SOURCES)
    release_after: float = setting(
        0.0, "Silence after which the switch counts as released; 0 waits for false.", unit="s", limits=(0, 10)
    )
    threshold: float = setting(
        6.0, "`wrench`, `effort`: a touch is a change of so many times the measured noise.", limits=(2, 100)
    )
    min_force: float = setting(1.5, "`wrench`: a smaller change is never a touch.", unit="N", limits=(0, 1000))
    gripper_joint: str = setting("", "`gripper`: the joint whose closing by 30% is a touch.")
    gripper_open: float = setting(0.0, "`gripper`: its position when open.", limits=(-1000, 1000))
    gripper_closed: float = setting(1.0, "`gripper`: its position when closed on nothing.", limits=(-1000, 1000))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.gripper_open == self.gripper_closed:
            raise SettingError("The settings 'gripper_open' and 'gripper_closed' must differ.")


@dataclass(frozen=True)
class ProbingSettings(Settings):
    controller: str = setting("joint_trajectory_controller", "The name of the arm's trajectory controller.")
    other_namespace: bool = setting(False, "The controller is this arm's, though not in its joint topic's namespace.")
    interface: str = setting(
        "auto", "`auto` takes the action where `control_msgs` is installed.", choices=("auto", "action", "topic")
    )
    joints: tuple[str, ...] = setting((), "All of the controller's joints. In an arm's file, those of the posture.")
    window: float = setting(0.2, "How far each joint may go from where it started.", unit="rad", limits=(0.01, 0.8))
    max_speed: float = setting(0.2, "The cap on every joint's speed.", unit="rad/s", limits=(0.01, 1))
    slide_scale: float = setting(
        0.2, "For a prismatic joint, the metres that a radian stands for.", limits=(0.001, 0.5)
    )
    stale_after: float = setting(0.25, "Joint states that are older stop the arm.", unit="s", limits=(0.02, 1))
    seed: int = setting(0, "Seeds the postures; 0 takes other ones at each start.", limits=(0, 2**31 - 1))


@dataclass(frozen=True)
class VirtualSkinSettings(Seeded):
    noise: float = setting(0.0, "The share of words that are drawn again at random.", limits=(0, 1))
    realistic: bool = setting(False, "Press discs, unevenly often, on faulty skin. The paper presses whole modules.")
    dead: float = setting(0.1, "`realistic`: the share of taxels that never answer.", limits=(0, 0.9))
    dropout: float = setting(0.2, "`realistic`: the chance that a pressed taxel does not answer.", limits=(0, 0.9))
    strays: float = setting(2.0, "`realistic`: how many other taxels of the patch answer to a touch.", limits=(0, 100))


@dataclass(frozen=True)
class VirtualTeacherSettings(VirtualSkinSettings):
    layout: tuple[str, ...] = setting(("paper",), "The skin's layout files. A table's `part` column gives the names.")
    duration: float = setting(3.0, "How long a touch lasts.", unit="s", limits=(0.001, 60))
    pause: float = setting(0.5, "The time between two touches.", unit="s", limits=(0, 60))
    rate: float = setting(10.0, "How often a touch is sampled.", unit="Hz", limits=(1, 1000))
    touches: int = setting(0, "Stop after so many touches; 0 never does.", limits=(0, 10**9))
    named: int = setting(0, "Say nothing after so many touches; 0 always speaks.", limits=(0, 10**9))


NAMING_METHODS = ("forest", "one_step", "sequential", "sequential_code")


@dataclass(frozen=True)
class MapperSettings(Seeded):
    method: str = setting("forest", "The learner: `forest` is ours, the others published.", choices=NAMING_METHODS)
    forgetting: float = setting(0.0, "The share of its weight that a word loses with each later one.", limits=(0, 0.9))
    min_confidence: float = setting(0.3, "`forest`: a name that is less likely is not given.", limits=(0, 1))


@dataclass(frozen=True)
class NamingSettings(MapperSettings):
    layout: tuple[str, ...] = setting(
        (), "The skin's layout files, or `paper`. Other taxels are added as they are felt."
    )
    homunculus: str = setting("", "A homunculus file for that layout. A published method otherwise trains its own.")
    window: float = setting(2.0, "How long before or after a touch its name may be said.", unit="s", limits=(0, 30))


@dataclass(frozen=True)
class CameraTiming(Stamped):
    camera_delay: float = redeclared(SchemaSettings, "camera_delay")
    find_delay: bool = redeclared(SchemaSettings, "find_delay")


@dataclass(frozen=True)
class BagSettings(CameraTiming, JointChoice):
    camera: str = setting("", "A bag's camera topic, if it has several.")
    joint_states: tuple[str, ...] = setting((), "A bag's joint topics, if it has several.")
    touch: str = setting("", "A bag's source of touch: a topic, `effort`, or a gripper's joint.")
    gripper: tuple[str, ...] = setting((), "The gripper's positions when open and when closed, if they are not found.")
    threshold: float = redeclared(TouchSettings, "threshold")
    min_force: float = redeclared(TouchSettings, "min_force")


@dataclass(frozen=True)
class LearnSettings(NamingSettings, BagSettings):
    method: str = setting(
        "default", "The learner, for a bag or for dumper logs.", choices=("default", *METHODS, *NAMING_METHODS)
    )
    out: str = setting("out/learned", "The folder for the model, report.html and summary.json.")


AUDIO_RATES = (8000, 192_000)
PAPERS_NAMES = (
    *("torso", "upper arm", "forearm", "palm", "thumb"),
    *("index finger", "middle finger", "ring finger", "little finger"),
)
OPENINGS = ("this is your", "this is the", "that is your", "here is your", "i am touching your", "your")


@dataclass(frozen=True)
class RecogniserSettings(Settings):
    vocabulary: tuple[str, ...] = setting((*PAPERS_NAMES, "hand"), "The names that may be said.")
    openings: tuple[str, ...] = setting(OPENINGS, "What may be said before a name. The questions are always known.")
    pronunciations: tuple[str, ...] = setting((), "For words that the dictionary lacks, such as `icub=AY K AH B`.")
