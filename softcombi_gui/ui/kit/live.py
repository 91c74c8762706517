"""Plots of a running search, updated from the `SearchStep`s that it reports."""

from typing import Any, TypeAlias

import numpy as np
from PySide6.QtCore import QObject, QTimer

from softcombi_gui.arrays import Floats
from softcombi_gui.jobs import Progress
from softcombi_gui.search.steps import SearchStep
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.plots import Plot, outline

FRAME_MS = 40
MOST_POINTS = 300
ACROSS = "Search step"  # the x axis; "generation" is kept for the lab's generations
_COLOURS = {"GA": theme.PREDICTED, "SA": theme.SERIES[3], "DE": theme.SERIES[2], "Spread": theme.SERIES[2]}

Steps: TypeAlias = dict[str, list[SearchStep]]  # by searcher


class StepPlot(Plot):
    """The base of the live plots. For each searcher it draws the fields of `SearchStep` that a subclass chooses."""

    def __init__(self, title: str, tip: str) -> None:
        super().__init__(title, ACROSS, tip=tip)
        self.count_along()
        self._curves: dict[str, dict[str, Any]] = {}

    def create_curves(self, first: SearchStep) -> dict[str, Any]:
        """Add empty curves for a searcher, given its first step. Returns them by the field that each shows."""
        raise NotImplementedError

    def update_curves(self, curves: dict[str, Any], x: Floats, values: dict[str, Floats]) -> None:
        """Give the curves their data. `values` has an array like `x` for each field."""
        for field, curve in curves.items():
            curve.setData(x, values[field])

    def clear(self) -> None:
        super().clear()
        self._curves = {}

    def draw(self, searches: Steps) -> None:
        data: dict[str, Floats] = {}
        for searcher, steps in searches.items():
            if searcher not in self._curves:
                self._curves[searcher] = self.create_curves(steps[0])
            if curves := self._curves[searcher]:
                shown = np.unique(np.linspace(0, len(steps) - 1, min(len(steps), MOST_POINTS)).round().astype(int))
                values = {field: np.array([getattr(steps[at], field) for at in shown], float) for field in curves}
                self.update_curves(curves, shown + 1.0, values)
                data |= {f"{searcher} {name}": column for name, column in {"step": shown + 1.0, **values}.items()}
        self.set_data(data)


class FitnessPlot(StepPlot):
    """The population's best and mean score at each step, with a band of one standard deviation."""

    def __init__(self) -> None:
        super().__init__("Search", "The best and the mean of the population. The band is its spread.")

    def create_curves(self, first: SearchStep) -> dict[str, Any]:
        searcher = first.searcher
        colour = _COLOURS[first.searcher]
        self.set_labels(ACROSS, first.quantity)
        return {
            "spread": self.band([], [], [], colour),
            "best": self.line([], [], "best" if searcher == "Spread" else f"{searcher} best", colour),
            "mean": self.line([], [], "mean", colour, dashed=True),
        }

    def update_curves(self, curves: dict[str, Any], x: Floats, values: dict[str, Floats]) -> None:
        best = values["best"]
        mean = values["mean"]
        spread = values["spread"]
        low = mean - spread
        high = mean + spread
        # The band stops at the best, which no member passes, whichever way is better.
        if (best >= mean).all():
            high = np.minimum(high, best)
        else:
            low = np.maximum(low, best)
        curves["spread"].setData(*outline(x, low, high))
        curves["best"].setData(x, best)
        curves["mean"].setData(x, mean)


class DiversityPlot(StepPlot):
    """The population's diversity at each step."""

    def __init__(self) -> None:
        super().__init__("Diversity", "How much the population's recipes differ from each other.")

    def create_curves(self, first: SearchStep) -> dict[str, Any]:
        return {"diversity": self.line([], [], colour=_COLOURS[first.searcher])}


class AnnealerPlot(StepPlot):
    """The temperature and the acceptance rate of simulated annealing. It is hidden until an annealer reports."""

    def __init__(self) -> None:
        tip = "The hotter it is, the more moves to a worse recipe are accepted. Both are shares of their greatest."
        super().__init__("Annealer", tip)

    def clear(self) -> None:
        super().clear()
        self.hide()

    def create_curves(self, first: SearchStep) -> dict[str, Any]:
        if first.temperature is None:
            return {}
        self.show()
        return {
            "temperature": self.line([], [], "Temperature", theme.SERIES[4]),
            "acceptance": self.line([], [], "Acceptance", theme.SERIES[2]),
        }

    def update_curves(self, curves: dict[str, Any], x: Floats, values: dict[str, Floats]) -> None:
        hottest = np.nanmax(values["temperature"]) or 1
        super().update_curves(curves, x, values | {"temperature": values["temperature"] / hottest})


class LiveSearch(QObject):
    """Collects a job's search steps and redraws the plots on a timer. Pass `watch` as the job's `on_progress`."""

    def __init__(self, parent: QObject, *plots: StepPlot) -> None:
        super().__init__(parent)
        self.steps: Steps = {}
        self._plots = plots
        self._stale: list[StepPlot] = []
        self._timer = QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._draw_next)

    def clear(self) -> None:
        self.steps = {}
        self._stale = []
        for plot in self._plots:
            plot.clear()

    def watch(self, progress: Progress) -> None:
        if isinstance(step := progress.detail, SearchStep):
            self.steps.setdefault(step.searcher, []).append(step)
            self._stale += [plot for plot in self._plots if plot not in self._stale]
            if not self._timer.isActive():
                self._timer.start()

    def _draw_next(self) -> None:
        """One plot a frame, so that no repaint keeps the window waiting."""
        if self._stale:
            self._stale.pop(0).draw(self.steps)
        else:
            self._timer.stop()
