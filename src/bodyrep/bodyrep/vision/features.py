"""The ten feature planes behind the five saliency channels."""

import cv2
import numpy as np

PLANES = {"intensity": 1, "colour": 2, "orientation": 4, "flicker": 1, "flow": 2}

DARK = 0.1  # Hue is noise below this brightness.
FLAT = 1e-3  # A squared gradient below this is no edge, and carries no flow.
GABOR_SIGMA = 1.4
GABOR_WAVELENGTH = 4.0
GABOR_REACH = 3

_OFFSETS = np.arange(-GABOR_REACH, GABOR_REACH + 1)
_BELL = cv2.getGaussianKernel(len(_OFFSETS), GABOR_SIGMA, cv2.CV_32F).ravel()


def _wave(frequency: float) -> tuple[np.ndarray, np.ndarray]:
    phase = 2 * np.pi * frequency * _OFFSETS
    return (_BELL * np.cos(phase)).astype(np.float32), (_BELL * np.sin(phase)).astype(np.float32)


_STRAIGHT = _wave(1 / GABOR_WAVELENGTH)
_DIAGONAL = _wave(np.sqrt(0.5) / GABOR_WAVELENGTH)


def colour_opponency(red: np.ndarray, green: np.ndarray, blue: np.ndarray, out: np.ndarray) -> None:
    """Red against green, and blue against yellow, relative to brightness."""
    brightest = np.maximum(np.maximum(red, green), np.maximum(blue, DARK))
    np.divide(red - green, brightest, out=out[0])
    np.divide(blue - np.minimum(red, green), brightest, out=out[1])


def gabor_energy(intensity: np.ndarray, out: np.ndarray) -> None:
    """Energy of quadrature Gabor pairs at 0, 45, 90 and 135 degrees, on the image less its local mean."""
    band = intensity - cv2.sepFilter2D(intensity, -1, _BELL, _BELL)

    def filtered(along_x: np.ndarray, along_y: np.ndarray) -> np.ndarray:
        return cv2.sepFilter2D(band, -1, along_x, along_y)

    cos, sin = _STRAIGHT
    _magnitude(filtered(cos, _BELL), filtered(sin, _BELL), out[0])
    _magnitude(filtered(_BELL, cos), filtered(_BELL, sin), out[2])
    # The angle-sum rules build both diagonal pairs from four separable filters.
    cos, sin = _DIAGONAL
    cos_cos, sin_sin, sin_cos, cos_sin = (filtered(*pair) for pair in ((cos, cos), (sin, sin), (sin, cos), (cos, sin)))
    _magnitude(cos_cos - sin_sin, sin_cos + cos_sin, out[1])
    _magnitude(cos_cos + sin_sin, sin_cos - cos_sin, out[3])


def _magnitude(real: np.ndarray, imaginary: np.ndarray, out: np.ndarray) -> None:
    """OpenCV 4.6's own gives infinity for values near 1e-22, as a blank wall has."""
    np.sqrt(real * real + imaginary * imaginary, out=out)


def normal_flow(intensity: np.ndarray, change: np.ndarray, out: np.ndarray) -> None:
    """Horizontal and vertical speed of edges, across themselves."""
    slope_x = cv2.Sobel(intensity, -1, 1, 0, scale=1 / 8)
    slope_y = cv2.Sobel(intensity, -1, 0, 1, scale=1 / 8)
    speed = change / (slope_x * slope_x + slope_y * slope_y + FLAT)
    np.multiply(speed, slope_x, out=out[0])
    np.multiply(speed, slope_y, out=out[1])
    np.abs(out, out=out)
