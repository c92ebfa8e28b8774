"""`bodyrep learn`: from a recording to a stored model, a report and a summary."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bodyrep.errors import BodyrepError, SettingError
from bodyrep.icub import dumper
from bodyrep.naming.namer import Namer
from bodyrep.naming.pupil import Pupil
from bodyrep.report.page import write_page
from bodyrep.report.skin_section import skin_section
from bodyrep.settings import NamingSettings
from bodyrep.storage import previous
from bodyrep.touch.contact import Contact


def learn(recordings: Sequence[Path], settings: NamingSettings, out: Path) -> None:
    """Each recording is a yarpdatadumper log, or a folder that holds some."""
    pupil, contacts, sentences, stamp = Pupil(Namer(settings), settings.window), Counter[str](), 0, 0.0
    for event in dumper.read_logs([log for path in recordings for log in _logs(path.expanduser())]):
        stamp = event.stamp
        if isinstance(event, Contact):
            pupil.feel(event, naming=False)
            contacts[event.patch] += event.pressed
        else:
            pupil.hear(stamp, event.hypotheses)
            sentences += bool(event.hypotheses)
    if not contacts:
        raise BodyrepError(f"There is no touch in {', '.join(map(str, recordings))}.")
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
    try:
        if (names := out / "names.npz").exists():
            print(f"What was learned before is in {names.replace(previous(names))}")
        namer.save(names)
        write_page(out / "report.html", "What my parts are called", facts, [skin_section(namer.named_skin())])
        (out / "summary.json").write_text(json.dumps(summary, indent=1) + "\n")
    except OSError as error:
        raise SettingError(f"Cannot write results to {out}: {error.strerror}.") from None
    print(f"{facts['contacts']} contacts on {len(contacts)} patches made {facts['touches']} touches.")
    print("Names:", ", ".join(namer.mapper.names_) or "none. Add a log of the recognised text to learn some.")
    print(f"names.npz, report.html and summary.json are in {out}")


def _logs(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if not (logs := list(filter(dumper.is_skin_or_text, sorted(path.rglob("data.log"))))):
        raise BodyrepError(f"{path} holds no data.log of skin or text from yarpdatadumper.")
    return logs
