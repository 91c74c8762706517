"""Two chemical systems on a 10×10 periodic grid, for the fuzzy automaton to imitate.

Munar and Piñeros give the kinds of equation; the constants are chosen here. The upper half of the grid is more
active than the lower, which is why the automaton has two types of cell.
"""

import numpy as np

from softcombi_gui.arrays import Floats

SIDE = 10
_ACTIVITY = np.repeat([1.1, 0.9], SIDE // 2)[:, None]


def reaction_diffusion(rng: np.random.Generator) -> Floats:
    """(500, 10, 10): the activator of Meinhardt's activator-inhibitor system with saturation, which oscillates."""
    activator, inhibitor = rng.uniform(0.6, 1.6, (2, SIDE, SIDE))
    frames, parts = [], 10
    for _ in range(500):
        frames.append(activator)
        for _ in range(parts):
            made = activator**2 / (inhibitor * (1 + 0.02 * activator**2))
            activator, inhibitor = (
                activator + (0.5 * _ACTIVITY * (made - activator + 0.05) + 0.02 * _laplacian(activator)) / parts,
                inhibitor + (0.41 * _ACTIVITY * (activator**2 - inhibitor) + 0.01 * _laplacian(inhibitor)) / parts,
            )
    return np.array(frames)


def reactive_wave(rng: np.random.Generator) -> Floats:
    """(200, 10, 10): a wave whose medium feeds small swings and damps large ones."""
    height = past = rng.uniform(-0.5, 0.5, (SIDE, SIDE))
    frames = []
    for _ in range(200):
        frames.append(height + 2)
        speed = height - past
        reaction = 0.12 * (1 - 4 * height**2) * speed - 0.3 * _ACTIVITY * np.sin(height)
        height, past = height + speed + 0.1 * _laplacian(height) + reaction, height
    return np.array(frames)


def _laplacian(field: Floats) -> Floats:
    return np.asarray(sum(np.roll(field, shift, axis) for shift in (1, -1) for axis in (0, 1)) - 4 * field)
