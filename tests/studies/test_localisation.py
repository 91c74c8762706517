import numpy as np
import pytest

from softcombi_gui.jobs import drain
from softcombi_gui.studies.catalogue import STUDIES
from softcombi_gui.studies.laser import BEAM_ANGLES, random_floor_plan, scan_ranges


def test_beams_stop_where_small_steps_first_meet_a_wall():
    walls, steps = random_floor_plan(np.random.default_rng(0)), np.arange(0, 120, 0.002)
    poses = np.array([[50.3, 28.6, 0], [10.5, 10.2, 135], [80.1, 50.9, 275.5]])
    for (x, y, heading), found in zip(poses, scan_ranges(walls, poses), strict=True):
        angles = np.radians(heading) + BEAM_ANGLES[:, None]
        cells = (
            (x + steps * np.cos(angles)).clip(0, 99).astype(int),
            (y + steps * np.sin(angles)).clip(0, 59).astype(int),
        )
        assert found == pytest.approx(steps[walls[cells].argmax(axis=1)], abs=0.003)


@pytest.mark.parametrize("cost", ["L2", "L1"])
def test_the_robot_is_found(cost):
    figures = drain(STUDIES["localisation"].running({"cost": cost, "trials": 2})).figures
    assert figures["Off by (cells)"].max() < 1
    assert figures["Off by (°)"].max() < 2
