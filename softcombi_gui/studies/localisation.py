"""Where is the robot? Population annealing on one noisy laser scan, after Samper."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.campaign.optimise import optimising
from softcombi_gui.jobs import Job
from softcombi_gui.studies.catalogue import Localisation
from softcombi_gui.studies.designs import design, element, group
from softcombi_gui.studies.findings import Findings, Picture, Series, part
from softcombi_gui.studies.laser import BEAMS, HEIGHT, WIDTH, floor_plan, ranges

CHAINS = 500
MOVES = 250
ATTEMPTS = 4
# the most for a pose to count as found
CELLS_OFF = 1.0
DEGREES_OFF = 2.0
# The headings overlap, so that no answer lies at the end of the range.
_POSE = element("x", 1, WIDTH - 1, 0.01), element("y", 1, HEIGHT - 1, 0.01), element("Heading", -20, 380, 0.05)
DESIGN = design("minimize", "Range error", group("condition", "Pose", _POSE))


@dataclass(frozen=True, eq=False)
class Trial:
    walls: Flags
    pose: Floats
    scan: Floats
    found: Floats

    @property
    def errors(self) -> tuple[float, float]:
        """In cells, and in degrees."""
        x, y, turn = self.found - self.pose
        return float(np.hypot(x, y)), float(abs((turn + 180) % 360 - 180))


def run(settings: Localisation) -> Job[Findings]:
    trials = []
    for number in range(settings.trials):
        job = _trial(settings, np.random.default_rng([settings.seed, number]))
        trials.append((yield from part(job, f"Trial {number + 1} of {settings.trials}")))
    figures = pd.DataFrame(
        [(number, *trial.pose.round(1), *np.round(trial.errors, 2)) for number, trial in enumerate(trials, 1)],
        columns=["Trial", "x", "y", "Heading (°)", "Off by (cells)", "Off by (°)"],
    )
    figures["Found"] = [trial.errors[0] <= CELLS_OFF and trial.errors[1] <= DEGREES_OFF for trial in trials]
    headline = f"Found to one cell and 2° in {figures['Found'].sum()} of {len(trials)} trials."
    return Findings(headline, figures, _picture(trials[-1]))


def locating(walls: Flags, scan: Floats, settings: Localisation, rng: np.random.Generator) -> Job[Floats]:
    """The (x, y, heading) from which the map looks most like the scan."""
    power = 2 if settings.cost == "L2" else 1

    def error(poses: Floats) -> Floats:
        return np.asarray((np.abs(ranges(walls, poses) - scan) ** power).mean(axis=1) ** (1 / power))

    # A look-alike room leaves more error than the scanner's noise explains; then the search starts afresh.
    explained = 0.05 + 1.5 * settings.noise / 100 * np.mean(scan**power) ** (1 / power)
    found = []
    for seed in rng.integers(2**31, size=ATTEMPTS).tolist():
        search = optimising(
            DESIGN, error, "sa", arrays=True, size=CHAINS, evaluations=CHAINS * MOVES, seed=seed, decades=2.5
        )
        found.append((yield from search))
        if found[-1].value <= explained:
            break
    return min(found, key=lambda optimum: optimum.value).array


def _trial(settings: Localisation, rng: np.random.Generator) -> Job[Trial]:
    walls = floor_plan(rng)
    # A robot has a body, so it stands a cell away from anything.
    blocked = np.any([np.roll(walls, (x, y), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1)], axis=0)
    pose = np.append(rng.choice(np.argwhere(~blocked)) + rng.random(2), rng.uniform(0, 360))
    scan = ranges(walls, pose[None])[0] * rng.normal(1, settings.noise / 100, len(BEAMS))
    found = yield from locating(walls, scan, settings, rng)
    return Trial(walls, pose, scan, found)


def _picture(trial: Trial) -> Picture:
    x, y, heading = trial.found
    beams = np.radians(heading) + BEAMS
    ahead = np.radians(heading)
    series = (
        Series("Scan, as placed", "points", x + trial.scan * np.cos(beams), y + trial.scan * np.sin(beams), 6),
        Series("Pose found", "line", [x, x + 5 * np.cos(ahead)], [y, y + 5 * np.sin(ahead)]),
        Series("True place", "points", trial.pose[:1], trial.pose[1:2], 11),
    )
    return Picture("The last trial", "x (cells)", "y (cells)", series, ground=trial.walls.astype(float))
