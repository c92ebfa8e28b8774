"""What a wrist sensor and the joints' motors would read: point masses on a URDF's chain, with friction and drift."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from bodyrep.settings import TouchSettings
from bodyrep.touch.sense import TouchSense

GRAVITY = np.array([0, 0, -9.81])
UR_REST = np.array([0, -1.2, 1.4, -1.7, -1.5, 0])
LINK_MASS, PAYLOAD = 2.0, 3.0  # [kg]


@dataclass
class Loads:
    names: tuple
    stamps: np.ndarray
    positions: np.ndarray
    forces: np.ndarray
    efforts: np.ndarray
    touches: list

    def score(self, source, **settings):
        """The share of touches found, and the false ones in a minute."""
        sense, onsets = TouchSense(TouchSettings(source=source, **settings)), []
        for stamp, position, force, effort in zip(self.stamps, self.positions, self.forces, self.efforts, strict=True):
            contacts = sense.on_joints(stamp, self.names, position.tolist(), effort.tolist())
            contacts += sense.on_force(stamp, force) if source == "wrench" else []
            onsets += [contact.stamp for contact in contacts if contact.pressed]
        found = sum(any(start - 0.1 < onset < end for onset in onsets) for start, end in self.touches)
        return found / max(len(self.touches), 1), (len(onsets) - found) * 60 / self.stamps[-1]


def jogged(chain, rest, seed, seconds=120, rate=100, speed=0.8, pushes=(8, 25), reach=0.8, rests=(0.8, 2.5)):
    """The arm goes from posture to posture. Most rests bring a push on the tip, and so do some of the ways."""
    rng, stamps = np.random.default_rng(seed), np.arange(0, seconds, 1 / rate)
    positions, pushing, touches = np.tile(rest, (len(stamps), 1)), np.zeros((len(stamps), 3)), []
    now, here, kept = 2.0, np.array(rest), np.zeros((len(stamps), 3))
    while now < seconds - 3:
        goal = rest + rng.uniform(-reach, reach, len(rest))
        duration, pause = 1.9 * np.abs(goal - here).max() / (speed * rng.uniform(0.5, 1)), rng.uniform(*rests)
        share = np.clip((stamps - now) / duration, 0, 1)[:, None]
        positions = positions + (goal - here) * share**3 * (10 - 15 * share + 6 * share**2)
        if pushes and now + duration + pause < seconds and rng.random() < 0.85:
            start = now + duration * rng.choice([1, 1, 1, 0.85]) + rng.uniform(0, 0.2)
            end, rise, way = start + rng.uniform(0.25, pause - 0.3), rng.uniform(0.02, 0.15), rng.normal(size=3)
            push = rng.uniform(*pushes) * way / np.linalg.norm(way)
            pushing += push * np.clip(np.minimum(stamps - start, end - stamps) / rise, 0, 1)[:, None]
            kept += 0.05 * push * (stamps > end)[:, None]
            touches.append((start, end))
        now, here = now + duration + pause, goal

    frames = np.array([chain.frames(angles) for angles in positions])
    points, speeds = frames[:, :, :3, 3], np.gradient(positions, stamps, axis=0)
    masses = np.array([*[LINK_MASS] * len(rest), PAYLOAD])[:, None]
    weights = masses * (GRAVITY - np.gradient(np.gradient(points, stamps, axis=0), stamps, axis=0))
    weights[:, -1] += pushing
    forces = np.einsum("tab,ta->tb", frames[:, -1, :3, :3], weights[:, -1]) + kept
    efforts = np.empty_like(positions)
    for joint, hinge in enumerate(chain.hinges):
        moments = np.cross(points[:, joint:] - points[:, joint, None], weights[:, joint:]).sum(axis=1)
        efforts[:, joint] = -(moments * (frames[:, joint, :3, :3] @ hinge.axis)).sum(axis=1)
    sizes = np.linspace(1, 0.2, len(rest))
    efforts += sizes * (1.5 * np.tanh(speeds / rng.uniform(0.005, 0.04)) + 2 * speeds)

    def spoiled(values, noise):
        walk = rng.normal(0, 0.2 / np.sqrt(rate), values.shape).cumsum(axis=0) + 0.1 * stamps[:, None]
        hum = gaussian_filter1d(rng.normal(0, 1, values.shape), 2, axis=0)
        return values + noise * (20 + walk + hum + rng.normal(0, 1, values.shape))

    units = 10 ** rng.uniform(-1, 2, len(rest))
    measured = positions + rng.normal(0, 3e-5, positions.shape)
    return Loads(chain.names, stamps, measured, spoiled(forces, 0.3), spoiled(efforts, 0.1 * sizes) * units, touches)
