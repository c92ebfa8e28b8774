"""Which of a bag's topics to learn from. Where that is not plain, the user must say."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from bodyrep.bags.survey import CAMERAS, GRIPPER, NUMBERS, SILENT_RELEASE, SWITCHES, WHEEL, Span, Stream
from bodyrep.errors import RecordingError, SettingError
from bodyrep.posture.joints import DEGREES, look_like_degrees
from bodyrep.settings import BagSettings, TouchSettings

WIDEST_FINGER = 0.15  # A gripper's position that stays below this is an opening in metres, and otherwise a closure.
LEAST_OPENING, LEAST_CLOSURE = 0.005, 0.3  # A smaller stroke is no grasp.

Streams = Mapping[str, Stream]


@dataclass(frozen=True)
class Choice:
    camera: str
    joint_topics: tuple[str, ...]
    joints: tuple[str, ...]
    touch_topic: str
    touch: TouchSettings

    @property
    def touch_text(self) -> str:
        touch = self.touch
        if touch.source == "gripper":
            return f"{touch.gripper_joint} closing, from {touch.gripper_open:.3g} open to {touch.gripper_closed:.3g}"
        return f"the efforts on {self.touch_topic}" if touch.source == "effort" else self.touch_topic


def choose(streams: Streams, settings: BagSettings, read_all: Callable[[], None]) -> Choice:
    """`read_all` completes the streams, which a gripper's stroke needs. All that is lacking is told at once."""
    problems: list[str] = []

    def attempt(pick: Callable[..., str], *arguments: object) -> str:
        try:
            return pick(*arguments)
        except RecordingError as error:
            problems.append(str(error))
            return ""

    camera = attempt(_camera, streams, settings.camera)
    carriers = [name for name, stream in streams.items() if stream.topic.kind == "JointState"]
    arms = [name for name in carriers if _arm_joints([streams[name]], settings.joints)]
    joint_topics = tuple(
        attempt(_one, "joint topic", "--joint-states", carriers if given else arms, given)
        for given in settings.joint_states or [""]
    )
    touches = _sensors(streams)
    if not touches or (settings.touch and _matching(settings.touch, touches) is None):
        read_all()
        touches |= _substitutes(streams, [name for name in joint_topics if name] or arms, settings.touch)
    source = attempt(_one, "source of touch", "--touch", touches, settings.touch)
    if problems:
        raise RecordingError("\n".join(problems))
    topic = touches[source]
    touch = _touch_settings(source, streams[topic], settings)
    heard = [name for each in joint_topics for name in streams[each].spans]
    if missing := [name for name in settings.joints if name not in heard]:
        raise RecordingError(f"There is no joint {', '.join(missing)}. There are: {', '.join(heard)}.")
    joints = [name for name in _arm_joints([streams[each] for each in joint_topics], settings.joints) if name != source]
    spans = [span for each in joint_topics for name, span in streams[each].spans.items() if name in joints]
    if look_like_degrees([max(-span.low, span.high) for span in spans]):
        raise RecordingError(DEGREES)
    return Choice(camera, joint_topics, tuple(joints), topic, touch)


def _matching(given: str, choices: Collection[str]) -> str | None:
    return next((each for each in choices if each.lstrip("/") == given.lstrip("/")), None)


def _one(what: str, option: str, choices: Collection[str], given: str) -> str:
    if given and (found := _matching(given, choices)):
        return found
    if not given and len(choices) == 1:
        return next(iter(choices))
    if not choices:
        raise RecordingError(f"It has no {what}.")
    reason = f"{given} is no {what} in it" if given else f"It has more than one {what}"
    raise RecordingError(f"{reason}. Choose with {option}: {', '.join(choices)}")


def _camera(streams: Streams, given: str) -> str:
    images = {name: stream for name, stream in streams.items() if stream.topic.kind in CAMERAS}
    usable = [name for name, stream in images.items() if stream.picture]
    meant = _matching(given, images) if given else next(iter(usable or images), None)
    if meant and meant not in usable:
        raise RecordingError(f"{meant} is no camera to learn from. {images[meant].problem}")
    distinct = [name for name in usable if not (name.endswith("/compressed") and name.rpartition("/")[0] in usable)]
    return _one("camera", "--camera", usable if given else distinct, given)


def _arm_joints(streams: list[Stream], chosen: tuple[str, ...]) -> list[str]:
    """Wheels and fingers are not posture, unless they are chosen."""
    names = dict.fromkeys(name for stream in streams for name in stream.spans)
    return [name for name in names if (name in chosen if chosen else not (GRIPPER.search(name) or WHEEL.search(name)))]


def _sensors(streams: Streams) -> dict[str, str]:
    """By the name that chooses it, the topic of each sensor. A flag that is set once may only be a status."""
    return {
        name: name
        for name, stream in streams.items()
        if stream.topic.kind == "WrenchStamped" or stream.onsets > 1
        if not name.endswith("/feeling")
    }


def _substitutes(streams: Streams, arms: list[str], given: str) -> dict[str, str]:
    efforts = [name for name in arms if streams[name].has_effort]
    found = {"effort": efforts[0]} if efforts else {}
    for topic, stream in streams.items():
        if stream.onsets == 1 and (not stream.pressed or _matching(given, [topic])):
            found[topic] = topic
        for name, span in stream.spans.items():
            named_so = GRIPPER.search(name) or stream.topic.kind in NUMBERS
            closes = span.high - span.low > (LEAST_OPENING if _is_opening(span) else LEAST_CLOSURE)
            second_finger = any(stream.spans.get(other) == span for other in found)
            if name == given or (named_so and closes and not second_finger):
                found[name] = topic
    return found


def _is_opening(span: Span) -> bool:
    return max(-span.low, span.high) < WIDEST_FINGER


def _touch_settings(source: str, stream: Stream, settings: BagSettings) -> TouchSettings:
    if source in stream.spans:
        opened, closed = _stroke(stream.spans[source], settings.gripper)
        return TouchSettings(source="gripper", gripper_joint=source, gripper_open=opened, gripper_closed=closed)
    if stream.topic.kind in SWITCHES:
        return TouchSettings(release_after=0 if False in stream.states else SILENT_RELEASE)
    return TouchSettings.within(settings, source="effort" if source == "effort" else "wrench")


def _stroke(span: Span, given: tuple[str, ...]) -> tuple[float, float]:
    if given:
        try:
            opened, closed = map(float, given)
        except ValueError:
            raise SettingError(f"Setting 'gripper' is two numbers, such as 0.04,0; not {','.join(given)}.") from None
        return opened, closed
    if _is_opening(span):
        return max(span.low, span.high, key=abs), 0.0
    opened, closed = sorted((span.low, span.high), key=lambda end: abs(end - span.first))
    # What it holds keeps a gripper from closing fully, so a closure that starts at 0 is taken to end at 1.
    return (0.0, 1.0) if abs(opened) < 0.05 and 0 < closed < 1 else (opened, closed)
