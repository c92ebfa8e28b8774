"""`bodyrep learn` on yarpdatadumper logs."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bodyrep.commands.output_folder import OutputFolder
from bodyrep.errors import RecordingError
from bodyrep.icub import dumper
from bodyrep.naming.namer import Namer
from bodyrep.naming.pupil import Pupil
from bodyrep.report.skin_section import skin_section
from bodyrep.settings import LearnSettings, NamingSettings
from bodyrep.touch.contact import Contact


def learn(recordings: Sequence[Path], given: LearnSettings) -> None:
    """Each recording is a yarpdatadumper log, or a folder that holds some."""
    settings = NamingSettings.within(given, method=NamingSettings.method if given.method == "default" else given.method)
    pupil, contacts, sentences, stamp = Pupil(Namer(settings), settings.window), Counter[str](), 0, 0.0
    for event in dumper.read_logs([log for path in recordings for log in _logs(path)]):
        stamp = event.stamp
        if isinstance(event, Contact):
            pupil.feel(event, naming=False)
            contacts[event.patch] += event.pressed
        else:
            pupil.hear(stamp, event.hypotheses)
            sentences += bool(event.hypotheses)
    if not contacts:
        raise RecordingError(f"There is no touch in {', '.join(map(str, recordings))}.")
    pupil.settle(math.inf)
    namer = pupil.namer
    summary = {
        "contacts": contacts.total(),
        "contacts_by_patch": contacts,
        "touches": pupil.lessons.touches,
        "sentences": sentences,
        "touches_with_words": len(namer.worded),
        "names": {
            name: {patch: list(taxels) for patch, taxels in namer.place(name).skin.items()}
            for name in namer.mapper.names_
        },
    }
    facts = {name.replace("_", " "): str(summary[name]) for name in ("contacts", "touches", "touches_with_words")}
    print(f"{facts['contacts']} contacts on {len(contacts)} patches made {facts['touches']} touches.")
    print("Names:", ", ".join(namer.mapper.names_) or "none. Add a log of the recognised text to learn some.")
    sections = [skin_section(namer.named_skin())]
    OutputFolder(given.out).write("names.npz", namer.stored(), "What my parts are called", facts, sections, summary)


def _logs(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if not (logs := list(filter(dumper.is_skin_or_text, sorted(path.rglob("data.log"))))):
        raise RecordingError(f"{path} holds no bag, and no data.log of skin or text from yarpdatadumper.")
    return logs
