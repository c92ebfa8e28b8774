"""Touch from a skin whose taxels each report by themselves, and only while they are pressed."""

import dataclasses
import re

from bodyrep.errors import SkinError
from bodyrep.settings import TouchSettings
from bodyrep.touch.contact import Contact
from bodyrep.touch.layout import MAX_TAXELS
from bodyrep.touch.switch import Switch

RELEASE_AFTER = 0.1  # [s] unless the settings give a time


class TaxelSwitches:
    def __init__(self, settings: TouchSettings) -> None:
        self.settings = dataclasses.replace(settings, release_after=settings.release_after or RELEASE_AFTER)
        self._pressed: dict[tuple[str, int], Switch] = {}

    def read(self, stamp: float, report: str) -> Contact | None:
        """`report` is a patch and a number, such as "forearm 2"."""
        if not (found := re.fullmatch(r"\s*(\w{1,64}) +(\d{1,9})\s*", report)):
            raise SkinError(f"A taxel is reported as its patch and number, such as 'forearm 2', not {report[:80]!r}.")
        if len(self._pressed) >= MAX_TAXELS:
            raise SkinError(f"More than {MAX_TAXELS} taxels are pressed.")
        switch = self._pressed.setdefault((found[1], int(found[2])), Switch(self.settings))
        return self._contact(stamp, found[1]) if switch.read(stamp, True) else None

    def wait(self, now: float) -> list[Contact]:
        changed: dict[str, float] = {}
        for (patch, number), switch in list(self._pressed.items()):
            if release := switch.wait(now):
                del self._pressed[patch, number]
                changed[patch] = max(release.stamp, changed.get(patch, release.stamp))
        return [self._contact(stamp, patch) for patch, stamp in changed.items()]

    def _contact(self, stamp: float, patch: str) -> Contact:
        taxels = tuple(sorted(number for each, number in self._pressed if each == patch))
        return Contact(stamp, patch, taxels, (1.0,) * len(taxels))
