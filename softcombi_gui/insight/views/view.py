"""What a topic shows, as plain data that the window and the report each lay out in their own way."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from softcombi_gui.charts.chart import Chart


@dataclass(frozen=True, eq=False)
class TitledTable:
    """A table with the words that go above it."""

    title: str
    frame: pd.DataFrame
    caption: str = ""
    ranked: bool = False  # the best rows come first, so a printed report shows only those


@dataclass(frozen=True, eq=False)
class View:
    """One topic: what was found, in sentences, and the charts and tables that show it."""

    title: str
    findings: Sequence[str]
    charts: Sequence[Chart] = field(default_factory=list)
    tables: Sequence[TitledTable] = field(default_factory=list)
