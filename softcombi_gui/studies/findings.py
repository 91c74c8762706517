"""What a case study reports: its progress, then figures and one picture, as plain data."""

from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import pandas as pd
from numpy.typing import ArrayLike

from softcombi_gui.arrays import Floats
from softcombi_gui.jobs import Job, map_progress

T = TypeVar("T")


@dataclass(frozen=True)
class Series:
    name: str
    kind: Literal["line", "dashed", "points", "bars"]
    x: ArrayLike
    y: ArrayLike
    size: int = 7  # of points


@dataclass(frozen=True, eq=False)
class Picture:
    title: str
    x: str
    y: str
    series: tuple[Series, ...]
    categories: tuple[str, ...] = ()  # names for the positions 0, 1, … of the bars
    ground: Floats | None = None  # a map to draw on, indexed [x, y], from 0 (clear) to 1


@dataclass(frozen=True, eq=False)
class Findings:
    headline: str
    figures: pd.DataFrame
    picture: Picture
    remarks: tuple[str, ...] = ()


def part(job: Job[T], stage: str) -> Job[T]:
    """One of a study's several searches, under its own name."""
    return map_progress(job, lambda progress: replace(progress, stage=stage))
