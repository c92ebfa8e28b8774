"""Takes steady noise out of an utterance. pocketsphinx's model has heard only clean speech."""

import numpy as np
from scipy import signal
from scipy.ndimage import uniform_filter

WINDOW = {"nperseg": 512, "noverlap": 384}
QUIETEST = 0.15  # The share of frames that are taken for noise alone.
OVERSUBTRACTION = 2.0
LEAST_GAIN = 0.1
HISS = 0.015  # of the speech's level. The model has never heard true silence either.
LEVEL = 0.1  # of full scale


def denoised(sound: np.ndarray) -> np.ndarray:
    sound = np.pad(sound - sound.mean(), (0, max(WINDOW["nperseg"] - len(sound), 0)))
    sound *= LEVEL / (sound.std() + 1e-9)
    spectrum = signal.stft(sound, boundary="even", **WINDOW)[2]
    power = np.square(np.abs(spectrum))
    loudness = power.sum(axis=0)
    quiet = loudness <= np.quantile(loudness, QUIETEST)
    noise = uniform_filter(power[:, quiet].mean(axis=1), 5)[:, None]
    gain = np.maximum(1 - OVERSUBTRACTION * noise / (uniform_filter(power, (3, 5)) + 1e-20), LEAST_GAIN)
    cleaned = signal.istft(spectrum * gain, **WINDOW)[1]
    return cleaned + np.random.default_rng(0).normal(0, HISS * LEVEL, len(cleaned))
