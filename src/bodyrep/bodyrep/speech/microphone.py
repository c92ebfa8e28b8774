"""A sound card's input, through PortAudio."""

from collections import deque

import numpy as np

from bodyrep.errors import SpeechError

BLOCK = 0.05  # [s]
KEPT = 400  # blocks


class Microphone:
    def __init__(self, name: str) -> None:
        """`name` is `default`, or a part of a device's name."""
        try:
            import sounddevice
        except (ModuleNotFoundError, OSError) as error:
            raise SpeechError(f"A microphone needs PortAudio and `pip install sounddevice`: {error}.") from None
        self._blocks: deque[np.ndarray] = deque(maxlen=KEPT)
        try:
            device = None if name == "default" else name
            self.rate = round(sounddevice.query_devices(device, "input")["default_samplerate"])
            self._stream = sounddevice.InputStream(
                self.rate, round(BLOCK * self.rate), device, channels=1, dtype="float32", callback=self._on_block
            )
            self._stream.start()
        except (ValueError, sounddevice.PortAudioError) as error:
            inputs = ", ".join(each["name"] for each in sounddevice.query_devices() if each["max_input_channels"])
            raise SpeechError(
                f"Cannot open the microphone {name!r}: {error}. The inputs: {inputs or 'none'}."
            ) from None

    @property
    def trouble(self) -> str:
        return "" if self._stream.active else "The microphone has stopped. Plug it in, and start this node again."

    def take(self) -> np.ndarray:
        """What has come since the last call."""
        return np.concatenate([np.empty(0, np.float32), *(self._blocks.popleft() for _ in range(len(self._blocks)))])

    def close(self) -> None:
        self._stream.close()

    def _on_block(self, block: np.ndarray, *_: object) -> None:
        self._blocks.append(block[:, 0].copy())
