"""The saliency equations of docs/models.md, one map at a time in float64, sharing no code with the library."""

import numpy as np
from scipy import ndimage


def halve(image):
    taps = np.array([1, 4, 6, 4, 1]) / 16
    return ndimage.correlate(image, np.outer(taps, taps), mode="mirror")[::2, ::2]


def finest_colours(rgb):
    colours = rgb.transpose(2, 0, 1).astype(float)
    for _ in range(2):
        colours = np.array([np.floor(halve(plane) + 0.5) for plane in colours])
    return colours / 255


def pyramid(image, first=2):
    levels = {first: image}
    for level in range(first + 1, 9):
        levels[level] = halve(levels[level - 1])
    return levels


def gabor_energy(image, degrees):
    y, x = np.mgrid[-3:4, -3:4]
    bell = np.exp(-(x**2 + y**2) / (2 * 1.4**2))
    bell /= bell.sum()
    band = image - ndimage.correlate(image, bell, mode="mirror")
    phase = 2 * np.pi / 4 * (x * np.cos(np.radians(degrees)) + y * np.sin(np.radians(degrees)))
    return np.hypot(*(ndimage.correlate(band, bell * wave(phase), mode="mirror") for wave in (np.cos, np.sin)))


def normalise(values):
    height, width = (int(np.ceil(side / 5)) for side in values.shape)
    peaks = sorted(
        values[row : row + height, column : column + width].max()
        for row in range(0, values.shape[0], height)
        for column in range(0, values.shape[1], width)
    )
    if peaks[-1] <= 1e-3:
        return np.zeros_like(values)
    return values / peaks[-1] * (1 - np.mean(peaks[:-1]) / peaks[-1]) ** 2


def to_cells(values, level, frame_shape):
    for axis, pixels in enumerate(frame_shape):
        samples, count = np.arange(values.shape[axis]) * 2**level, int(np.ceil(pixels / 16))
        middles = [np.clip((cell + 0.5) * pixels / count - 0.5, 0, samples[-1]) for cell in range(count)]
        cells = [np.average(values, axis, np.maximum(16 - np.abs(samples - middle), 0)) for middle in middles]
        values = np.stack(cells, axis)
    return values


def contrast(levels, frame_shape):
    sums = {}
    for centre in (2, 3, 4):
        sums[centre] = 0
        for surround in (centre + 3, centre + 4):
            places = np.indices(levels[centre].shape) / 2 ** (surround - centre)
            enlarged = ndimage.map_coordinates(levels[surround], places, order=1, mode="nearest")
            sums[centre] += normalise(np.abs(levels[centre] - enlarged))
    return to_cells(halve(sums[2]) + sums[3], 3, frame_shape) + to_cells(sums[4], 4, frame_shape)


def salience(rgb, previous_rgb, channels):
    red, green, blue = finest_colours(rgb)
    intensity = (red + green + blue) / 3
    change = intensity - finest_colours(previous_rgb).mean(axis=0)
    brightest = np.maximum(np.max([red, green, blue], axis=0), 0.1)
    slopes = [ndimage.sobel(intensity, axis, mode="mirror") / 8 for axis in (0, 1)]
    planes = {
        "intensity": [intensity],
        "colour": [(red - green) / brightest, (blue - np.minimum(red, green)) / brightest],
        "flicker": [np.abs(change)],
        "flow": [np.abs(change * slope) / (slopes[0] ** 2 + slopes[1] ** 2 + 1e-3) for slope in slopes],
    }
    maps = {name: sum(contrast(pyramid(plane), rgb.shape[:2]) for plane in planes[name]) for name in planes}
    maps["orientation"] = 0
    for degrees in (0, 45, 90, 135):
        energy = {level: gabor_energy(pyramid(intensity)[level], degrees) for level in (2, 3, 4)}
        maps["orientation"] += normalise(contrast(energy | pyramid(energy[4], 4), rgb.shape[:2]))
    total = sum(normalise(maps[name]) for name in channels)
    return total / total.max()
