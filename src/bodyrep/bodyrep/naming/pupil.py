"""A robot that is being taught: it feels, hears, learns from the two, and answers questions."""

from collections.abc import Mapping
from dataclasses import dataclass

from bodyrep.naming.lessons import LessonMaker
from bodyrep.naming.namer import Namer, Place
from bodyrep.naming.questions import Question, is_own_answer, it_is_here, you_touched
from bodyrep.naming.samples import checked_hypotheses
from bodyrep.naming.words import phrase_of, text_of
from bodyrep.touch.contact import Contact


@dataclass(frozen=True)
class Answer:
    sentence: str
    place: Place | None = None


class Pupil:
    def __init__(self, namer: Namer, window: float) -> None:
        self.namer, self.lessons = namer, LessonMaker(window)
        self.learned = 0
        """How many lessons, since this object was made."""

    def feel(self, contact: Contact, naming: bool = True) -> tuple[str, float] | None:
        """At the onset of a touch, its name and the confidence in that, from the touches before it."""
        self.namer.admit(contact.patch, contact.taxels)
        begun = self.lessons.feel(contact)
        if begun or not contact.pressed:
            self.settle(contact.stamp)
        return self.namer.name(contact.patch, contact.taxels) if begun and naming else None

    def hear(self, stamp: float, hypotheses: Mapping[str, float]) -> Answer | None:
        """A question is answered, and teaches nothing."""
        said = {text: sure for text, sure in checked_hypotheses(hypotheses).items() if sure and phrase_of(text)}
        if not said or is_own_answer(likeliest := max(said, key=said.__getitem__)):
            return None
        question = Question.in_text(likeliest)
        if question is None:
            self.lessons.hear(stamp, {text: sure for text, sure in said.items() if not Question.in_text(text)})
            return None
        if question.where:
            return self.where(question.where, stamp)
        self.settle(stamp, hurry=True)
        touch = self.lessons.latest
        return Answer(you_touched(self.namer.name(touch.patch, touch.taxels)[0] if touch else ""))

    def where(self, name: str, now: float) -> Answer:
        self.settle(now, hurry=True)
        place = self.namer.place(text_of(phrase_of(name)))
        return Answer(it_is_here(place.name, {patch: len(taxels) for patch, taxels in place.skin.items()}), place)

    def settle(self, now: float, hurry: bool = False) -> None:
        """Call this as time passes."""
        lessons = list(self.lessons.lessons(now, hurry))
        self.namer.learn(lessons)
        self.learned += len(lessons)
