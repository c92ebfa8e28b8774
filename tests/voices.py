"""Synthesised speech, from flite."""

import functools
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

from bodyrep.speech.sound import read_wav

RATE = 16_000
needs_speech = pytest.mark.skipif(not shutil.which("flite"), reason="flite is not installed")


@functools.cache
def spoken(text, voice):
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        subprocess.run(["flite", "-voice", voice, "-t", text, "-o", file.name], check=True)
        sound, rate = read_wav(Path(file.name))
    assert rate == RATE
    return sound / 2


def in_noise(sound, decibels, rng):
    """With 0.6 s of the white noise alone on either side."""
    padded = np.pad(sound, int(0.6 * RATE))
    return (padded + rng.normal(0, sound.std() / 10 ** (decibels / 20), len(padded))).astype(np.float32)
