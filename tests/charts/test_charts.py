import subprocess
import sys

import numpy as np

from softcombi_gui.charts.axes import nice_ticks
from softcombi_gui.charts.marks import Points


def test_the_package_imports_neither_pandas_nor_qt():
    script = "import sys, softcombi_gui.charts.svg; sys.exit(bool({'pandas', 'PySide6', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_ticks_are_round_numbers_between_the_ends():
    assert [text for _, text in nice_ticks(0.07, 0.63)] == ["0.1", "0.2", "0.3", "0.4", "0.5", "0.6"]
    assert [text for _, text in nice_ticks(-40, 210)] == ["0", "50", "100", "150", "200"]


def test_a_crowd_of_points_is_thinned_but_a_lone_one_stays():
    x, y = np.random.default_rng(0).normal(size=(2, 20_000))
    x[-1] = 40
    drawn = Points(x, y, "measured").decimated()
    assert len(drawn) < 5_000
    assert [40, y[-1]] in drawn.tolist()
