"""Settings that only the graph has. Those of the learning stages are in `bodyrep.settings`."""

from dataclasses import dataclass

from bodyrep.arm.config import SkinPlaces
from bodyrep.declarations import Settings, setting
from bodyrep.errors import SettingError
from bodyrep.posture.stream import RATE
from bodyrep.schema.pairing import TOUCH_WAIT
from bodyrep.settings import (
    AUDIO_RATES,
    JointChoice,
    MethodChoice,
    NamingSettings,
    PostureSettings,
    ProbingSettings,
    RecogniserSettings,
    SchemaSettings,
    Seeded,
    Stamped,
    TouchSettings,
    VirtualTeacherSettings,
    VisionSettings,
)
from bodyrep.simulation.cases import CASES, Case

MAX_TOUCHES = 1_000_000


@dataclass(frozen=True)
class Lagging(Settings):
    max_lag: float = setting(0.25, "Once a frame has waited so long, only the newest counts.", unit="s", limits=(0, 60))


@dataclass(frozen=True)
class CameraInput(Lagging, Stamped):
    pass


@dataclass(frozen=True)
class SaliencySettings(CameraInput, VisionSettings):
    pass


@dataclass(frozen=True)
class TouchNodeSettings(Stamped, JointChoice, TouchSettings):
    stale_after: float = setting(
        0.5, "A source that is silent for so long is not `feeling`.", unit="s", limits=(0.01, 10)
    )


@dataclass(frozen=True)
class ArmProberSettings(ProbingSettings):
    enabled: bool = setting(False, "Move the arm. When off, the node commands nothing.")


@dataclass(frozen=True)
class PostureNodeSettings(Stamped, PostureSettings):
    max_rate: float = setting(RATE, "Postures are thinned to this rate, by their stamps.", unit="Hz", limits=(1, 1000))


@dataclass(frozen=True)
class ModelPath(Settings):
    model: str = setting("", "The model file to resume from and save to; empty for one under `~/.ros/bodyrep/`.")


@dataclass(frozen=True)
class Kept(ModelPath):
    autosave: float = setting(5.0, "Time between saves, while there is something new.", unit="s", limits=(0.1, 3600))


@dataclass(frozen=True)
class LinguisticSettings(Kept, NamingSettings):
    pass


@dataclass(frozen=True)
class SpeechSettings(RecogniserSettings):
    microphone: str = setting("", "`default`, or a part of an input device's name; empty for no microphone.")
    files: tuple[str, ...] = setting((), "WAV files to play in turn, once something listens. Set it again for more.")
    audio_type: str = setting(
        "std_msgs/msg/Int16MultiArray", "Of the topic `audio`: any type whose `data` is 16-bit PCM."
    )
    rate: int = setting(16_000, "The sample rate on the topic.", unit="Hz", limits=AUDIO_RATES)
    channels: int = setting(1, "How many channels are interleaved on the topic.", limits=(1, 32))


@dataclass(frozen=True)
class IntegrationSettings(Lagging, Kept, SchemaSettings):
    touch_wait: float = setting(TOUCH_WAIT, "How long a frame waits for news of a touch.", unit="s", limits=(0, 5))
    frozen: bool = setting(False, "Answer, but do not learn. The `freeze` service sets this.")
    freeze_after: int = setting(0, "Stop learning after this many touches; 0 never does.", limits=(0, MAX_TOUCHES))
    working_touches: int = setting(
        0, "Likewise for `working_part` alone, while the skin goes on.", limits=(0, MAX_TOUCHES)
    )


@dataclass(frozen=True)
class InspectorSettings(SkinPlaces, CameraInput):
    part: str = setting("hand", "The part whose field is drawn.")


@dataclass(frozen=True)
class ProberSettings(Seeded):
    enabled: bool = setting(False, "Move the arm. When off, the node commands nothing.")
    tapping: bool = setting(True, "Tap the target. When off, hold the working end still over the table.")


@dataclass(frozen=True)
class TableSettings(Seeded):
    tool: bool = setting(False, "Use the rake instead of the bare hand.")
    light_point: bool = setting(False, "Sweep a light over the table in the dark, past a still arm and a frozen model.")
    render_patience: float = setting(40.0, "How long Gazebo may take over its first frame.", unit="s", limits=(1, 3600))


@dataclass(frozen=True)
class LessonLength(Settings):
    lesson_touches: int = setting(30, "How often the teacher touches each part.", limits=(1, 10_000))


@dataclass(frozen=True)
class TeacherSettings(LessonLength, Seeded):
    lesson_after: int = setting(40, "The lesson begins after so many touches of the hand.", limits=(0, MAX_TOUCHES))


@dataclass(frozen=True)
class SimulationSettings(MethodChoice, LessonLength, TableSettings):
    touches: int = setting(0, "Stop learning the hand after so many touches; 0 never does.", limits=(0, MAX_TOUCHES))
    naming: bool = setting(True, "A teacher touches the arm's skin and names its parts. Not with `hebbian`.")
    pace: float = setting(1.0, "Simulated seconds for each real second, at most.", limits=(0.1, 20))
    camera_width: int = setting(320, "The camera's width; its shape is 4:3.", unit="pixels", limits=(160, 1920))
    camera_rate: float = setting(10.0, "The camera's frame rate.", unit="Hz", limits=(5, 100))
    wrist_sensor: bool = setting(False, "Give the arm a force sensor, on `sim/wrench`. The graph does not use it.")
    domain: int = setting(0, "The simulation's `ROS_DOMAIN_ID`; 0 takes the first free one from 77.", limits=(0, 101))
    case: int = setting(0, "One of the paper's seven cases, which sets `method` and `tool`; 0 for none.", limits=(0, 7))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.case:
            if self.tool and not self.staged.tool:
                raise SettingError(f"Case {self.case} uses the bare hand, so 'tool' cannot be true.")
            object.__setattr__(self, "tool", self.staged.tool)
            object.__setattr__(self, "method", "hebbian")
        if self.method == "hebbian":
            object.__setattr__(self, "naming", False)

    @property
    def staged(self) -> Case:
        return CASES[self.case or 1]


@dataclass(frozen=True)
class Listening(Settings):
    microphone: str = setting("", "Listen to this microphone, such as `default`, for names and questions.")


@dataclass(frozen=True)
class Viewing(Settings):
    rviz: bool = setting(False, "Open RViz with the shipped layout.")
    rqt: bool = setting(False, "Open rqt with the shipped perspective.")


@dataclass(frozen=True)
class RobotLaunchSettings(Viewing, Listening, ModelPath):
    namespace: str = setting("", "The ROS namespace of the nodes, for one robot among several.")


@dataclass(frozen=True)
class ArmLaunchSettings(RobotLaunchSettings):
    config: str = setting("", "Needed: the arm's YAML file, or `ur5e`, `franka`, `so101` or `generic`.")
    camera: str = setting("", "The camera's topic, instead of the file's.")
    probe: bool = setting(False, "Move the arm about a small window. Without this, nothing is ever commanded.")


@dataclass(frozen=True)
class LaunchSettings(Viewing, Listening, ModelPath, SimulationSettings):
    gui: bool = setting(True, "Open Gazebo's window, if there is a display.")

    @property
    def model_name(self) -> str:
        return f"{f'case{self.case}' if self.case else self.method}-{self.camera_width}.npz"


@dataclass(frozen=True)
class DemoSettings(SimulationSettings):
    touches: int = setting(100, "End after this many touches.", limits=(1, MAX_TOUCHES))
    pace: float = setting(2.5, "Simulated seconds for each real second, at most.", limits=(0.1, 20))
    reach: bool = setting(False, "After learning, click on four pixels, and reach for each.")
    light_point: bool = setting(False, "After learning, sweep a light past the arm in the dark.")
    out: str = setting("", "The folder for the report, the model and the logs; empty for a new one under `out/`.")


@dataclass(frozen=True)
class YarpSettings(Settings):
    config: str = setting("", "The bridge's YAML file; empty for the shipped `config/icub.yaml`.")


@dataclass(frozen=True)
class IcubLaunchSettings(RobotLaunchSettings, YarpSettings):
    pass


@dataclass(frozen=True)
class Playback(Settings):
    log: str = setting("", "A yarpdatadumper log of skin events to replay, instead of made-up touches.")
    speed: float = setting(1.0, "How much faster than real time the touches come.", limits=(0.1, 20))


@dataclass(frozen=True)
class StandInSettings(Playback, YarpSettings, VirtualTeacherSettings):
    camera_width: int = setting(320, "The test pattern's width; its shape is 4:3.", unit="pixels", limits=(48, 1920))
    lasting: float = setting(0.0, "Fall silent after so long; 0 never does.", unit="s", limits=(0, 10**6))
    scored: bool = setting(False, "Begin only once something listens to the true contacts and names.")
    live_stamps: bool = setting(False, "Stamp each message as it is sent, so that a reader can measure its delay.")


@dataclass(frozen=True)
class IcubDemoSettings(Playback, Seeded):
    named: int = setting(250, "How many made-up touches come with a name.", limits=(1, 100_000))
    tested: int = setting(100, "How many then come without, to be scored.", limits=(1, 100_000))
    noise: float = setting(0.0, "The share of those names that are drawn again at random.", limits=(0, 1))
    private_network: bool = setting(True, "Run in a network namespace, since YARP listens on every interface.")
    out: str = setting("", "The folder for the report, the names and the logs; empty for a new one under `out/`.")
