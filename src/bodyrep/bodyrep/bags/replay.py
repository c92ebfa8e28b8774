"""Feeds a bag's messages to the stages that the live graph runs."""

from collections import Counter
from collections.abc import Iterable, Iterator

from bodyrep.bags.choice import Choice
from bodyrep.bags.reading import Message
from bodyrep.bags.survey import is_pressed
from bodyrep.errors import BodyrepError
from bodyrep.pipeline import Pipeline
from bodyrep.posture.joints import named
from bodyrep.posture.stream import JointStream
from bodyrep.schema.events import Event
from bodyrep.schema.pairing import TOUCH_WAIT, Observation
from bodyrep.settings import ModelSettings
from bodyrep.touch.contact import Contact
from bodyrep.touch.sense import NEEDS_JOINTS, TouchSense


class Replay:
    def __init__(self, choice: Choice, settings: ModelSettings, stamps: str) -> None:
        self.pipeline = Pipeline(settings, TOUCH_WAIT)
        self.frames = 0
        self.bad_messages: Counter[str] = Counter()
        self._causes: dict[str, str] = {}
        """For each topic, what was wrong with its first bad message."""
        self.stream = JointStream(choice.joints)
        self._choice, self._by_header = choice, stamps == "header"
        self._sense = TouchSense(choice.touch, choice.joints)
        self._ahead = 0.0
        """Of the joints' clock, over the recorder's."""

    @property
    def topics(self) -> set[str]:
        return {self._choice.camera, self._choice.touch_topic, *self._choice.joint_topics}

    def play(self, messages: Iterable[Message]) -> Iterator[tuple[Observation, list[Event]]]:
        for message in messages:
            try:
                self._take(message)
            except BodyrepError as error:
                self.bad_messages[message.topic] += 1
                self._causes.setdefault(message.topic, str(error))
            if message.topic == self._choice.camera:
                yield from self.pipeline.advance()
        yield from self.pipeline.advance(ending=True)

    def notes(self) -> Iterator[str]:
        """What was passed over."""
        for topic, cause in self._causes.items():
            yield f"Bad messages on {topic}: {self.bad_messages[topic]}. {cause}"
        if self.stream.false_zeros:
            yield f"{self.stream.false_zeros} joint messages of a second publisher's zeros were ignored."

    def _take(self, message: Message) -> None:
        choice, pipeline, content = self._choice, self.pipeline, message.content
        if content is None:
            raise BodyrepError("It cannot be decoded.")
        stamp = (self._by_header and message.stamp) or message.arrived + self._ahead
        if message.topic == choice.camera:
            percept = pipeline.perceiver.perceive_message(stamp, content)
            pipeline.schema.check_size(percept.size)
            pipeline.schema.size = percept.size  # At once, since learning trails the frames.
            pipeline.pairer.add_percept(percept)
            self.frames += 1
            return
        if message.topic in choice.joint_topics and (
            posture := self.stream.read(stamp, named(content.name, content.position.tolist()))
        ):
            self._ahead = stamp - message.arrived
            pipeline.move(posture)
        for contact in self._felt(message, stamp):
            pipeline.pairer.add_contact(contact)

    def _felt(self, message: Message, stamp: float) -> list[Contact]:
        sense, content, source = self._sense, message.content, self._choice.touch.source
        contacts = sense.on_silence(message.arrived + self._ahead)
        if hasattr(content, "effort"):
            arrays = content.position.tolist(), content.effort.tolist()
            return contacts + (sense.on_joints(stamp, content.name, *arrays) if source in NEEDS_JOINTS else [])
        if source == "wrench":
            force = content.wrench.force
            return sense.on_force(stamp, (force.x, force.y, force.z))
        if source == "gripper":
            return sense.on_gripper(stamp, content.data)
        if hasattr(content, "taxels"):
            return [Contact(stamp, content.patch, tuple(content.taxels.tolist()))]
        return contacts + sense.on_switch(stamp, is_pressed(message))
