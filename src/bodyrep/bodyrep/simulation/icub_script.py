"""What happens to the stand-in iCub, cycle by cycle: it is touched and told the names, and is then questioned."""

import dataclasses
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bodyrep.errors import BodyrepError
from bodyrep.icub import dumper
from bodyrep.icub.skin_events import SkinEvents, events_text
from bodyrep.settings import VirtualTeacherSettings
from bodyrep.simulation.virtual_teacher import VirtualTeacher
from bodyrep.touch.contact import Contact

PERIOD = 0.02  # [s] The skinManager's.
QUESTIONS = ("where is my forearm?", "what did I touch?", "where is my tail?")
QUESTION_GAP = 10  # cycles


@dataclass(frozen=True)
class Cycle:
    stamp: float
    events: str = ""
    """The Bottle for the skin events' port."""
    contacts: tuple[Contact, ...] = ()
    truths: tuple[tuple[str, str], ...] = ()
    """The patch and the true name of each touch that begins."""
    sentences: tuple[str, ...] = ()


def made_up(settings: VirtualTeacherSettings, start: float) -> Iterator[Cycle]:
    teacher = VirtualTeacher(dataclasses.replace(settings, rate=1 / PERIOD))

    def cycles() -> Iterator[Cycle]:
        stamp = start
        while not teacher.done:
            beat = teacher.step(stamp := stamp + PERIOD)
            pressed = (beat.contact,) if beat.contact and beat.contact.pressed else ()
            events = events_text([(teacher.touches, each) for each in pressed], teacher.skin.layout)
            truths = tuple((each.patch, beat.truth) for each in pressed if beat.truth)
            yield Cycle(stamp, events, pressed, truths, (f"this is your {beat.word}",) * bool(beat.word))

    return _with_questions(cycles())


def replayed(log: Path) -> Iterator[Cycle]:
    """The log's own Bottles and times. Each touch is called after its patch."""

    def cycles() -> Iterator[Cycle]:
        events, pressed = SkinEvents(), set[str]()
        for line in dumper.lines_of(dumper.log_file(log)):
            try:
                contacts = tuple(contact for contact in events.read(line.stamp, line.items) if contact.pressed)
            except BodyrepError as error:
                raise BodyrepError(f"{log}, line {line.number}: {error}") from None
            before, pressed = pressed, {contact.patch for contact in contacts}
            truths = tuple((patch, patch.replace("_", " ")) for patch in sorted(pressed - before))
            yield Cycle(line.stamp, line.text, contacts, truths, tuple(name for _, name in truths))

    return _with_questions(cycles())


def _with_questions(cycles: Iterator[Cycle]) -> Iterator[Cycle]:
    stamp = 0.0
    for cycle in cycles:
        yield cycle
        stamp = cycle.stamp
    for question, step in itertools.product(QUESTIONS, range(1, QUESTION_GAP + 1)):
        yield Cycle(stamp := stamp + PERIOD, sentences=(question,) * (step == QUESTION_GAP))
