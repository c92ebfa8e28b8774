"""`bodyrep check` and `bodyrep learn` on a bag."""

import sys
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import cv2
from tqdm import tqdm

from bodyrep.bags.choice import Choice, choose
from bodyrep.bags.reading import Bag, Message
from bodyrep.bags.replay import Replay
from bodyrep.bags.survey import CAMERAS, Stream, glance, streams_of
from bodyrep.commands.describe import body_facts, radius_percent
from bodyrep.commands.output_folder import OutputFolder
from bodyrep.errors import RecordingError
from bodyrep.posture.joints import MOVED
from bodyrep.report import drawing
from bodyrep.report.model_pictures import SHOWN, evenly, model_sections, tiled
from bodyrep.report.page import Section
from bodyrep.schema.body_schema import BodySchema
from bodyrep.schema.pairing import Observation
from bodyrep.settings import BagSettings, LearnSettings, ModelSettings
from bodyrep.threads import on_one_thread

KEPT = 32  # frames, for the report


def check(paths: Sequence[Path], settings: BagSettings) -> None:
    with Bag(paths) as bag:
        streams = _surveyed(bag, settings.touch)
        print(f"{', '.join(map(str, paths))}: {bag.seconds:.1f} s")
        for name, topic in sorted(bag.topics.items()):
            rate = f" at {topic.count / bag.seconds:.3g} Hz" if bag.seconds and topic.count > 1 else ""
            print(f"  {name}: {topic.count} {topic.kind}{rate}")
            for line in _remarks(streams[name]) if name in streams else ():
                print(f"    {line}")
        for note in bag.damage:
            print(note)
    try:
        choice = choose(streams, settings, read_all=lambda: None)
        spans = {name: span for topic in choice.joint_topics for name, span in streams[topic].spans.items()}
        if not any(spans[name].high - spans[name].low > MOVED for name in choice.joints):
            raise RecordingError("The arm never moves.")
    except RecordingError as error:
        print(f"It cannot be learned from as it is:\n{error}")
    else:
        print(f"It can be learned from.\n{_told(choice)}")


@on_one_thread
def learn(paths: Sequence[Path], settings: LearnSettings) -> None:
    started = time.monotonic()
    method = ModelSettings.method if settings.method == "default" else settings.method
    with Bag(paths) as bag:
        streams = streams_of(bag, settings.touch)
        glance(bag.messages(streams), streams)
        try:
            choice = choose(streams, settings, lambda: streams.update(_surveyed(bag, settings.touch, streams)))
        except RecordingError as error:
            raise RecordingError("\n".join([f"Cannot learn from {paths[0]}.", *bag.damage, str(error)])) from None
        replay = Replay(choice, ModelSettings.within(settings, method=method, joints=choice.joints), settings.stamps)
        print(_told(choice), flush=True)
        results = OutputFolder(settings.out)
        kept, events = _played(bag, replay)
    schema, pairer = replay.pipeline.schema, replay.pipeline.pairer
    notes = [*bag.damage, *replay.notes()]
    if not schema.touches:
        cause = f"There is no touch in {choice.touch_text} while the camera runs." if kept else pairer.concern
        raise RecordingError("\n".join([f"Nothing was learned. {cause or 'No frame has a posture near it.'}", *notes]))
    if (radius := radius_percent(schema)) is None:
        usual = "The arm must move about in the camera's view, and the joints must be its own."
        notes.append(
            f"It does not know yet where its hand is. {schema.learner.concern() or replay.stream.concern or usual}"
        )
    facts = body_facts(schema, radius) | {name: str(value) for name, value in pairer.facts().items()}
    summary = {
        "touches": schema.touches.total(),
        "frames": replay.frames,
        "frames_without_a_posture": pairer.unpaired,
        "radius_percent": radius,
        "camera": choice.camera,
        "joint_states": choice.joint_topics,
        "joints": schema.space.moving,
        "touch": choice.touch_text,
        "camera_delay": pairer.delay.value,
        "camera_delay_confirmed": pairer.delay.known and settings.find_delay,
        "events": events,
        "bad_messages": replay.bad_messages,
        "notes": notes,
        "bag_seconds": round(bag.seconds, 2),
        "wall_seconds": round(time.monotonic() - started, 2),
    }
    print(*(f"{name}: {value}" for name, value in facts.items() if name != "joints"), *notes, sep="\n")
    sections = [_frames_section(schema, kept), *model_sections(schema)]
    results.write("model.npz", schema.stored(), "Where is my hand?", facts, sections, summary)


def _played(bag: Bag, replay: Replay) -> tuple[list[Observation], Counter[str]]:
    """Some frames from all through the bag, and how often each event was noticed."""
    kept, stride, events = list[Observation](), 1, Counter[str]()
    for index, (observation, noticed) in enumerate(replay.play(_with_progress(bag, replay.topics, "learning"))):
        events.update(map(str, noticed))
        if index % stride == 0:
            kept.append(observation)
        if len(kept) == KEPT:
            kept, stride = kept[::2], 2 * stride
    return kept, events


def _with_progress(bag: Bag, topics: Collection[str], title: str) -> Iterator[Message]:
    total, interval = sum(bag.topics[name].count for name in topics), 0.2 if sys.stderr.isatty() else 10
    yield from tqdm(bag.messages(topics), title, total, unit=" messages", mininterval=interval, delay=1, leave=False)


def _surveyed(bag: Bag, touch: str, glanced: dict[str, Stream] | None = None) -> dict[str, Stream]:
    """From all messages but the frames, of which the first few tell enough."""
    streams = streams_of(bag, touch)
    cameras = {name: (glanced or streams)[name] for name, stream in streams.items() if stream.topic.kind in CAMERAS}
    if glanced is None:
        glance(bag.messages(cameras), cameras)
    for message in _with_progress(bag, streams.keys() - cameras.keys(), "reading"):
        streams[message.topic].note(message)
    return streams | cameras


def _remarks(stream: Stream) -> Iterator[str]:
    yield from filter(None, [stream.picture, stream.problem])
    if stream.spans:
        ranges = (f"{name} {span.low:.2f} to {span.high:.2f}" for name, span in stream.spans.items())
        yield ", ".join(ranges) + "; with effort" * stream.has_effort
    if stream.states:
        yield "on and off" if len(stream.states) == 2 else "only ever on" if True in stream.states else "never on"
    if stream.skew is not None and abs(stream.skew) > 1:
        yield f"stamped {stream.skew:+.1f} s from the recorder's clock"


def _told(choice: Choice) -> str:
    joints = f"{', '.join(choice.joints)}, on {', '.join(choice.joint_topics)}"
    return f"camera: {choice.camera}\njoints: {joints}\ntouch: {choice.touch_text}"


def _frames_section(schema: BodySchema, kept: Sequence[Observation]) -> Section:
    pictures = [
        drawing.field_over(cv2.resize(each.percept.reduced, schema.size), schema.field(each.joints, "hand"))
        for each in (kept[index] for index in evenly(len(kept), SHOWN))
    ]
    text = (
        "What the finished model expects from the joints alone, over frames as small as it sees them. Yellow is the "
        "field, the dot its peak, and the ring should hold the fingertips 9 times in 10."
    )
    return Section("The receptive field", text, tiled(pictures))
