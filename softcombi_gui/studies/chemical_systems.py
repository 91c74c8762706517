"""Two chemical systems on a 10×10 periodic grid, for the fuzzy automaton to imitate.

Munar and Piñeros name the two kinds of system; the equations are chosen here. The upper half of the grid is more
active than the lower, which is why the automaton has two types of cell. Their reaction-diffusion system is a steady
Meinhardt pattern, and this one oscillates.
"""

import numpy as np

from softcombi_gui.arrays import Floats

SIDE = 10
EULER_STEPS = 10  # between two frames of the reaction-diffusion system
_ACTIVITY = np.repeat([1.1, 0.9], SIDE // 2)[:, None]


def reaction_diffusion(rng: np.random.Generator) -> Floats:
    """(500, 10, 10): the activator of an oscillating activator-inhibitor system, in FitzHugh and Nagumo's form."""
    activator, inhibitor = rng.uniform(-1, 1, (2, SIDE, SIDE))
    frames = []
    for _ in range(500):
        frames.append(activator + 1.5)
        for _ in range(EULER_STEPS):
            reaction = 0.25 * activator * (1 - 4 * activator**2 / 3) - 0.3 * inhibitor
            activator_rate = _ACTIVITY * reaction + 0.005 * _laplacian(activator)
            inhibitor_rate = _ACTIVITY * 0.35 * activator + 0.01 * _laplacian(inhibitor)
            activator = activator + activator_rate / EULER_STEPS
            inhibitor = inhibitor + inhibitor_rate / EULER_STEPS
    return np.array(frames)


def reactive_wave(rng: np.random.Generator) -> Floats:
    """(200, 10, 10): a wave with Van der Pol damping, which feeds small oscillations and damps large ones."""
    height = past = rng.uniform(-0.5, 0.5, (SIDE, SIDE))
    frames = []
    for _ in range(200):
        frames.append(height + 2)
        speed = height - past
        reaction = 0.12 * (1 - 4 * height**2) * speed - 0.3 * _ACTIVITY * np.sin(height)
        past = height
        height = height + speed + 0.1 * _laplacian(height) + reaction
    return np.array(frames)


def _laplacian(field: Floats) -> Floats:
    """The five-point stencil, with periodic edges."""
    return np.asarray(sum(np.roll(field, shift, axis) for shift in (1, -1) for axis in (0, 1)) - 4 * field)
