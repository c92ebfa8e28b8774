"""Touch from an on/off signal."""

from bodyrep.settings import TouchSettings
from bodyrep.touch.contact import Contact


class Switch:
    """Turns readings into onsets and releases. Some sensors never say "off", and only fall silent."""

    def __init__(self, settings: TouchSettings) -> None:
        self._settings = settings
        self._last_pressed: float | None = None
        self._heard = False

    @property
    def pressed(self) -> bool:
        return self._last_pressed is not None

    def read(self, stamp: float, pressed: bool) -> Contact | None:
        self._heard = True
        changed = pressed != self.pressed
        self._last_pressed = stamp if pressed else None
        return Contact.of_switch(stamp, self._settings.patch, pressed) if changed else None

    def wait(self, now: float) -> Contact | None:
        """The release, stamped with the last reading, once the silence has lasted or the clock has jumped back."""
        # After a stall the clock leaps while readings are still queued, so one silent round must pass too.
        heard, self._heard = self._heard, False
        last, silence = self._last_pressed, self._settings.release_after
        if last is None or heard or not silence or 0 <= now - last < silence:
            return None
        return self.read(last, False)
