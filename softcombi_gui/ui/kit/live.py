"""A search drawn as it happens."""

from typing import Any, TypeAlias

import numpy as np
from PySide6.QtCore import QObject, QTimer

from softcombi_gui.arrays import Floats
from softcombi_gui.charts.marks import band_outline
from softcombi_gui.jobs import Progress
from softcombi_gui.search.steps import SearchStep
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.plots import Plot

FRAME_MS = 40
MOST_POINTS = 300
ACROSS = "Search step"  # a generation is the lab's
_COLOURS = {"GA": theme.PREDICTED, "SA": theme.SERIES[3], "DE": theme.SERIES[2], "Spread": theme.SERIES[2]}

Steps: TypeAlias = dict[str, list[SearchStep]]  # by searcher


class StepPlot(Plot):
    """A curve for each searcher, and each field of its steps that `begin` names."""

    def __init__(self, title: str, tip: str) -> None:
        super().__init__(title, ACROSS, tip=tip)
        self.count_along()
        self._curves: dict[str, dict[str, Any]] = {}

    def begin(self, first: SearchStep) -> dict[str, Any]:
        raise NotImplementedError

    def extend(self, curves: dict[str, Any], x: Floats, values: dict[str, Floats]) -> None:
        for field, curve in curves.items():
            curve.setData(x, values[field])

    def clear(self) -> None:
        super().clear()
        self._curves = {}

    def draw(self, searches: Steps) -> None:
        data: dict[str, Floats] = {}
        for searcher, steps in searches.items():
            if searcher not in self._curves:
                self._curves[searcher] = self.begin(steps[0])
            if curves := self._curves[searcher]:
                shown = np.unique(np.linspace(0, len(steps) - 1, min(len(steps), MOST_POINTS)).round().astype(int))
                values = {field: np.array([getattr(steps[at], field) for at in shown], float) for field in curves}
                self.extend(curves, shown + 1.0, values)
                data |= {f"{searcher} {name}": column for name, column in {"step": shown + 1.0, **values}.items()}
        self.set_data(data)


class FitnessPlot(StepPlot):
    def __init__(self) -> None:
        super().__init__("Search", "The best and the mean of the population. The band is its spread.")

    def begin(self, first: SearchStep) -> dict[str, Any]:
        searcher = first.searcher
        colour = _COLOURS[first.searcher]
        self.set_labels(ACROSS, first.quantity)
        return {
            "spread": self.band([], [], [], colour),
            "best": self.line([], [], "best" if searcher == "Spread" else f"{searcher} best", colour),
            "mean": self.line([], [], "mean", colour, dashed=True),
        }

    def extend(self, curves: dict[str, Any], x: Floats, values: dict[str, Floats]) -> None:
        best = values["best"]
        mean = values["mean"]
        spread = values["spread"]
        low = mean - spread
        high = mean + spread
        # The band stops at the best, which no member passes, whichever way is better.
        band = (low, np.minimum(high, best)) if (best >= mean).all() else (np.maximum(low, best), high)
        curves["spread"].setData(*band_outline(x, *band))
        curves["best"].setData(x, best)
        curves["mean"].setData(x, mean)


class DiversityPlot(StepPlot):
    def __init__(self) -> None:
        super().__init__("Diversity", "How much the population's recipes differ from each other.")

    def begin(self, first: SearchStep) -> dict[str, Any]:
        return {"diversity": self.line([], [], colour=_COLOURS[first.searcher])}


class AnnealerPlot(StepPlot):
    """Hidden until an annealer reports."""

    def __init__(self) -> None:
        tip = "The hotter it is, the more moves to a worse recipe are accepted. Both are shares of their greatest."
        super().__init__("Annealer", tip)

    def clear(self) -> None:
        super().clear()
        self.hide()

    def begin(self, first: SearchStep) -> dict[str, Any]:
        if first.temperature is None:
            return {}
        self.show()
        return {
            "temperature": self.line([], [], "Temperature", theme.SERIES[4]),
            "acceptance": self.line([], [], "Acceptance", theme.SERIES[2]),
        }

    def extend(self, curves: dict[str, Any], x: Floats, values: dict[str, Floats]) -> None:
        hottest = np.nanmax(values["temperature"]) or 1
        super().extend(curves, x, values | {"temperature": values["temperature"] / hottest})


class LiveSearch(QObject):
    """Keeps its plots up to date. Pass `watch` as a job's `on_progress`."""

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
