"""The skinManager's contacts: one Bottle a cycle, with a list of eight items for each contact."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from bodyrep.errors import SkinError
from bodyrep.icub.body import SKIN_PARTS
from bodyrep.icub.bottles import excerpt
from bodyrep.touch.contact import Contact
from bodyrep.touch.layout import MAX_TAXELS, SkinLayout

ITEMS = 8
FULL_PRESSURE = 100.0  # What a binarised taxel reads.
_PATCHES = {part.number: patch for patch, part in SKIN_PARTS.items()}


class SkinEvents:
    """Every entry becomes a contact. A patch that a cycle no longer lists is released."""

    def __init__(
        self, patches: Collection[str] = SKIN_PARTS, masked: Mapping[str, Collection[int]] | None = None
    ) -> None:
        self._patches, self._masked = patches, masked or {}
        self._pressed: set[str] = set()

    def read(self, stamp: float, entries: Sequence[Any]) -> list[Contact]:
        contacts = []
        for patch, taxels, pressure in [_entry(entry) for entry in entries]:
            live = tuple(taxel for taxel in taxels if taxel not in self._masked.get(patch, ()))
            if patch in self._patches and live:
                contacts.append(Contact(stamp, patch, live, (pressure,) * len(live)))
        before, self._pressed = self._pressed, {contact.patch for contact in contacts}
        return [*(Contact(stamp, patch) for patch in sorted(before - self._pressed)), *contacts]


def _entry(entry: Any) -> tuple[str, list[int], float]:
    if not (isinstance(entry, list) and len(entry) >= ITEMS):
        raise SkinError(f"A contact is a list of {ITEMS} items, not {excerpt(entry)}.")
    identity, taxels, pressure = entry[0], entry[6], entry[7]
    if not (isinstance(identity, list) and len(identity) == 4 and all(isinstance(each, int) for each in identity)):
        raise SkinError(f"A contact begins with (id bodyPart link skinPart), not {excerpt(identity)}.")
    if identity[3] not in _PATCHES:
        raise SkinError(f"A contact is on the skin part {identity[3]}; an iCub has 1 to {len(_PATCHES)}.")
    if not (isinstance(taxels, list) and all(isinstance(each, int) and 0 <= each < MAX_TAXELS for each in taxels)):
        raise SkinError(f"A contact's seventh item lists taxel numbers, not {excerpt(taxels)}.")
    if not (isinstance(pressure, int | float) and abs(pressure) < 1e9):
        raise SkinError(f"A contact's eighth item is its pressure, not {excerpt(pressure)}.")
    return _PATCHES[identity[3]], taxels, float(pressure)


def events_text(contacts: Iterable[tuple[int, Contact]], layout: SkinLayout) -> str:
    """One cycle's Bottle, from contacts and their ids. A pressure of at most 1 is taken for a share of the full."""
    entries = []
    for identity, contact in contacts:
        if (part := SKIN_PARTS.get(contact.patch)) is None:
            raise SkinError(f"An iCub has no patch {contact.patch!r}. It has {', '.join(SKIN_PARTS)}.")
        listed = [taxel for taxel in contact.taxels if (contact.patch, taxel) in layout]
        positions = layout.positions[layout.columns(contact.patch, listed)]
        positions = positions[np.isfinite(positions).all(axis=1)]
        centre = "({:.6f} {:.6f} {:.6f})".format(*positions.sum(axis=0) / max(len(positions), 1))
        pressure = float(np.mean(contact.pressures or 1))
        if not math.isfinite(pressure):
            raise SkinError(f"A contact on {contact.patch} has the pressure {pressure}.")
        pressure *= FULL_PRESSURE if pressure <= 1 else 1
        zero, taxels = "(0.0 0.0 0.0)", " ".join(map(str, contact.taxels))
        who = f"({identity} {part.body_part} {part.link} {part.number})"
        entries.append(f"({who} {centre} {zero} {zero} {centre} {zero} ({taxels}) {pressure:.6f})")
    return " ".join(entries)
