"""What a patch of the body feels."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Contact:
    """One touch runs from a patch's first pressed contact to its release, a contact without taxels."""

    stamp: float
    patch: str
    taxels: tuple[int, ...] = ()
    pressures: tuple[float, ...] = ()

    @classmethod
    def of_switch(cls, stamp: float, patch: str, pressed: bool) -> "Contact":
        return cls(stamp, patch, (0,), (1.0,)) if pressed else cls(stamp, patch)

    @property
    def pressed(self) -> bool:
        return bool(self.taxels)
