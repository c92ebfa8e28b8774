"""Sound as mono float32 in [-1, 1], from WAV files and raw PCM."""

import struct
import warnings
from pathlib import Path

import numpy as np
from scipy.io import wavfile

from bodyrep.errors import SpeechError
from bodyrep.settings import AUDIO_RATES

MAX_BYTES = 512 * 2**20
MAX_CHUNK = 16 * 2**20  # bytes


def mono(samples: np.ndarray) -> np.ndarray:
    """`samples` is (frames,) or (frames, channels), of any PCM type."""
    sound = samples.astype(np.float32)
    if samples.dtype.kind in "iu":
        half = 2.0 ** (8 * samples.dtype.itemsize - 1)
        sound = sound / half - (samples.dtype.kind == "u")
    if not np.isfinite(sound).all():
        raise SpeechError("The sound has samples that are not finite.")
    return sound.mean(axis=1) if sound.ndim == 2 else sound


def from_pcm(data: bytes, channels: int) -> np.ndarray:
    """16-bit little-endian samples, with the channels interleaved."""
    if len(data) > MAX_CHUNK or len(data) % (2 * channels):
        raise SpeechError(
            f"{len(data)} bytes are no whole frames of {channels} 16-bit channels, or are more than {MAX_CHUNK}."
        )
    return mono(np.frombuffer(data, "<i2").reshape(-1, channels))


def read_wav(path: Path) -> tuple[np.ndarray, int]:
    """The sound and its rate."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES} bytes")
        with warnings.catch_warnings(action="ignore", category=wavfile.WavFileWarning):  # Of chunks that it skips.
            rate, samples = wavfile.read(path)
        if not AUDIO_RATES[0] <= rate <= AUDIO_RATES[1]:
            raise ValueError("its rate is {} Hz, not {} to {}".format(rate, *AUDIO_RATES))
    except OSError as error:
        raise SpeechError(f"Cannot read the sound {path}: {error.strerror}.") from None
    except (ValueError, EOFError, UnboundLocalError, ZeroDivisionError, struct.error) as error:
        raise SpeechError(f"{path} is no WAV file that can be used: {error}") from None
    return mono(samples), rate
