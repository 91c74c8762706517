"""What a case study reports, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats
from softcombi_gui.charts.axes import Axis, category_positions
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.colours import CATEGORICAL
from softcombi_gui.charts.marks import Bars
from softcombi_gui.jobs import Job, map_progress

T = TypeVar("T")

GROUP_THICKNESS = 0.8  # of one category's bars together


@dataclass(frozen=True, eq=False)
class StudyResult:
    """The outcome in one sentence, a table of figures, a chart, and any further sentences."""

    headline: str
    figures: pd.DataFrame
    chart: Chart
    remarks: tuple[str, ...] = ()


def as_stage(job: Job[T], stage: str) -> Job[T]:
    """One of a study's several searches, with its progress reported under its own name."""
    return map_progress(job, lambda progress: replace(progress, stage=stage))


def grouped_bar_chart(title: str, x_label: str, categories: Sequence[str], series: Mapping[str, Floats]) -> Chart:
    """For each category, a horizontal bar of each series."""
    thickness = GROUP_THICKNESS / len(series)
    top_edges = category_positions(len(categories)) + GROUP_THICKNESS / 2
    zeros = np.zeros(len(categories))
    marks = [
        Bars(top_edges - thickness * (index + 0.5), zeros, values, CATEGORICAL[index], name, thickness)
        for index, (name, values) in enumerate(series.items())
    ]
    data = pd.DataFrame({"": categories, **series})
    return Chart(title, "", Axis.around(x_label, 0, *series.values()), Axis.categorical(categories), marks, data)
