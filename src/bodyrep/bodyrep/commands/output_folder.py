"""The folder that `bodyrep learn` fills."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from bodyrep.errors import SettingError
from bodyrep.folders import results_folder
from bodyrep.report.page import Section, write_page
from bodyrep.storage import Stored, previous


class OutputFolder:
    def __init__(self, out: str) -> None:
        """Fails now, rather than after the learning."""
        self._folder = results_folder(out or ".", "learned")

    def write(
        self,
        name: str,
        model: Stored,
        title: str,
        facts: Mapping[str, str],
        sections: Sequence[Section],
        summary: Mapping[str, Any],
    ) -> None:
        try:
            if (path := self._folder / name).exists():
                print(f"What was learned before is in {path.replace(previous(path))}")
            model.write(path)
            write_page(self._folder / "report.html", title, facts, sections)
            (self._folder / "summary.json").write_text(json.dumps(summary, indent=1) + "\n")
        except OSError as error:
            raise SettingError(f"Cannot write results to {self._folder}: {error.strerror}.") from None
        print(f"{name}, report.html and summary.json are in {self._folder}")
