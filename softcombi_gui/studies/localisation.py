"""Global localisation of a robot by scan matching, after Samper: population annealing on one noisy laser scan."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.campaign.optimise import optimising
from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.colours import COLOURS
from softcombi_gui.charts.marks import Image, Line, Mark, Points
from softcombi_gui.jobs import Job
from softcombi_gui.studies.catalogue import LocalisationSettings
from softcombi_gui.studies.designs import design, element, group
from softcombi_gui.studies.laser import BEAM_ANGLES, HEIGHT, WIDTH, random_floor_plan, scan_ranges
from softcombi_gui.studies.result import StudyResult, as_stage

CHAINS = 500
MOVES = 250  # of each chain
MAX_ATTEMPTS = 4
POSITION_TOLERANCE = 1.0  # cells
HEADING_TOLERANCE = 2.0  # degrees
# The headings overlap, so that no answer lies at the end of the range.
_POSE = element("x", 1, WIDTH - 1, 0.01), element("y", 1, HEIGHT - 1, 0.01), element("Heading", -20, 380, 0.05)
DESIGN = design("minimize", "Range error", group("condition", "Pose", _POSE))


@dataclass(frozen=True, eq=False)
class LocalisationTrial:
    """One robot on one map, and where the search placed it. A pose is (x, y, heading)."""

    walls: Flags
    true_pose: Floats
    scan: Floats
    estimated_pose: Floats

    @property
    def position_error(self) -> float:
        dx, dy, _ = self.estimated_pose - self.true_pose
        return float(np.hypot(dx, dy))

    @property
    def heading_error(self) -> float:
        turn = self.estimated_pose[2] - self.true_pose[2]
        return float(abs((turn + 180) % 360 - 180))

    @property
    def succeeded(self) -> bool:
        return self.position_error <= POSITION_TOLERANCE and self.heading_error <= HEADING_TOLERANCE


def run(settings: LocalisationSettings) -> Job[StudyResult]:
    trials = []
    for number in range(settings.trials):
        job = _running_trial(settings, np.random.default_rng([settings.seed, number]))
        trials.append((yield from as_stage(job, f"Trial {number + 1} of {settings.trials}")))
    rows = []
    for number, trial in enumerate(trials, 1):
        errors = np.round([trial.position_error, trial.heading_error], 2)
        rows.append((number, *trial.true_pose.round(1), *errors, trial.succeeded))
    figures = pd.DataFrame(rows, columns=["Trial", "x", "y", "Heading (°)", "Off by (cells)", "Off by (°)", "Found"])
    headline = f"Found to one cell and 2° in {figures['Found'].sum()} of {len(trials)} trials."
    return StudyResult(headline, figures, _map_chart(trials[-1]))


def locating(walls: Flags, scan: Floats, settings: LocalisationSettings, rng: np.random.Generator) -> Job[Floats]:
    """The (x, y, heading) from which the map looks most like the scan."""
    power = 2 if settings.cost == "L2" else 1

    def range_error(poses: Floats) -> Floats:
        errors = np.abs(scan_ranges(walls, poses) - scan)
        return np.asarray((errors**power).mean(axis=1) ** (1 / power))

    # A look-alike room leaves more error than the scanner's noise explains; then the search starts afresh.
    noise_floor = 0.05 + 1.5 * settings.noise / 100 * np.mean(scan**power) ** (1 / power)
    optima = []
    for seed in rng.integers(2**31, size=MAX_ATTEMPTS).tolist():
        optimum = yield from optimising(
            DESIGN, range_error, "sa", arrays=True, size=CHAINS, evaluations=CHAINS * MOVES, seed=seed, decades=2.5
        )
        optima.append(optimum)
        if optimum.value <= noise_floor:
            break
    return min(optima, key=lambda optimum: optimum.value).array


def _running_trial(settings: LocalisationSettings, rng: np.random.Generator) -> Job[LocalisationTrial]:
    walls = random_floor_plan(rng)
    # A robot has a body, so it stands a cell away from anything.
    blocked = np.any([np.roll(walls, (x, y), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1)], axis=0)
    position = rng.choice(np.argwhere(~blocked)) + rng.random(2)
    pose = np.append(position, rng.uniform(0, 360))
    scan = scan_ranges(walls, pose[None])[0] * rng.normal(1, settings.noise / 100, len(BEAM_ANGLES))
    estimate = yield from locating(walls, scan, settings, rng)
    return LocalisationTrial(walls, pose, scan, estimate)


def _map_chart(trial: LocalisationTrial) -> Chart:
    """The map, with the scan drawn from the estimated pose. If that is right, the scan lies on the walls."""
    x, y, degrees = trial.estimated_pose
    heading = np.radians(degrees)
    hits_x = x + trial.scan * np.cos(heading + BEAM_ANGLES)
    hits_y = y + trial.scan * np.sin(heading + BEAM_ANGLES)
    pointer = np.array([0, 5])
    pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    pixels[trial.walls.T] = (*bytes.fromhex(COLOURS["faint"][1:]), 200)
    marks: list[Mark] = [
        Image(pixels, 0, 0, WIDTH, HEIGHT),
        Points(hits_x, hits_y, "measured", "Scan, as placed", size=6),
        Line(x + pointer * np.cos(heading), y + pointer * np.sin(heading), "predicted", "Pose found"),
        Points(trial.true_pose[:1], trial.true_pose[1:2], "good", "True place", size=11),
    ]
    x_axis = Axis.around("x (cells)", [0, WIDTH], hits_x)
    y_axis = Axis.around("y (cells)", [0, HEIGHT], hits_y)
    return Chart("The last trial", "", x_axis, y_axis, marks, equal_aspect=True)
