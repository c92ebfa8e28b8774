"""What a bag's cameras, joints and possible sources of touch are like."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from bodyrep.bags.reading import Bag, Message, Topic
from bodyrep.errors import BodyrepError
from bodyrep.posture.joints import check_count, measured, named
from bodyrep.vision.encodings import decode_message

CAMERAS = ("Image", "CompressedImage")
SWITCHES = ("Bool", "Contact", "Empty")
NUMBERS = ("Float32", "Float64")
KINDS = (*CAMERAS, "JointState", *SWITCHES, "WrenchStamped")
GRIPPER = re.compile(
    r"finger|knuckle|jaw|closure|grip(per)?([_/](left|right|link|joint|position|state|width|\d))*$", re.I
)
WHEEL = re.compile(r"wheel|caster", re.I)
FIRST_FRAMES = 5
SILENT_RELEASE = 0.15  # [s] for a switch that never says "off"
GLANCE = 3.0  # [s] Every joint has spoken by then.


@dataclass
class Span:
    first: float
    low: float
    high: float


@dataclass
class Stream:
    topic: Topic
    seen: int = 0
    problem: str = ""
    """What was wrong with its latest bad message."""
    picture: str = ""
    spans: dict[str, Span] = field(default_factory=dict)
    """Of each joint, or of a number under the topic's name."""
    has_effort: bool = False
    states: set[bool] = field(default_factory=set)
    onsets: int = 0
    pressed: bool = False
    skew: float | None = None
    """Of its first stamp, over the time of arrival."""
    _began: float = math.inf
    _latest: float = -math.inf

    @property
    def familiar(self) -> bool:
        """Whether more of its messages would change nothing about a choice of topics."""
        if self.topic.kind in CAMERAS:
            return bool(self.picture) or self.seen >= min(FIRST_FRAMES, self.topic.count)
        if self.seen >= self.topic.count:
            return True
        if self.topic.kind in SWITCHES:
            return len(self.states) == 2 and self.onsets > 1
        return self._latest - self._began > GLANCE

    def note(self, message: Message) -> None:
        self.seen, self._began = self.seen + 1, min(self._began, message.arrived)
        if self.skew is None and message.stamp:
            self.skew = message.stamp - message.arrived
        try:
            self._note(message)
        except BodyrepError as error:
            self.problem = str(error)
        self._latest = message.arrived

    def _note(self, message: Message) -> None:
        kind, content = self.topic.kind, message.content
        if content is None:
            raise BodyrepError("A message cannot be decoded. If the bag is compressed, it needs its metadata.yaml.")
        if kind in CAMERAS and not self.picture and self.seen <= FIRST_FRAMES:
            height, width, _ = decode_message(content).shape
            self.picture = f"{width}x{height} {content.encoding if kind == 'Image' else content.format}"
        elif kind == "JointState":
            self._widen(measured(named(content.name, content.position.tolist())))
            self.has_effort = self.has_effort or any(0 < abs(effort) < math.inf for effort in content.effort.tolist())
        elif kind in NUMBERS:
            self._widen(measured({self.topic.name: content.data}))
        elif kind in SWITCHES:
            fell_silent = False not in self.states and message.arrived - self._latest > SILENT_RELEASE
            self.onsets += is_pressed(message) and (fell_silent or not self.pressed)
            self.pressed = is_pressed(message)
            self.states.add(self.pressed)

    def _widen(self, values: dict[str, float]) -> None:
        if not values.keys() <= self.spans.keys():
            check_count([*self.spans, *values])
        for name, value in values.items():
            span = self.spans.get(name) or self.spans.setdefault(name, Span(value, value, value))
            if not span.low <= value <= span.high:
                span.low, span.high = min(span.low, value), max(span.high, value)


def is_pressed(message: Message) -> bool:
    content = message.content
    return bool(len(content.taxels) if hasattr(content, "taxels") else getattr(content, "data", True))


def streams_of(bag: Bag, also: str = "") -> dict[str, Stream]:
    """Those that may matter. A number counts if it is named like a gripper, or is `also`."""
    return {
        name: Stream(topic)
        for name, topic in bag.topics.items()
        if topic.count and "/inspector/" not in name
        if topic.kind in KINDS or (topic.kind in NUMBERS and (GRIPPER.search(name) or name == also))
    }


def glance(messages: Iterable[Message], streams: dict[str, Stream]) -> None:
    """Read no more than it takes to know each stream."""
    for message in messages:
        streams[message.topic].note(message)
        if all(stream.familiar for stream in streams.values()):
            return
