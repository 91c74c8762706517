"""A search drawn as it happens."""

from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from softcombi_gui.jobs import Progress
from softcombi_gui.ui import theme
from softcombi_gui.ui.plots import Plot, outline
from softcombi_gui.ui.widgets import column, row

if TYPE_CHECKING:
    from softcombi_gui.search.steps import SearchStep

FRAME_MS = 40
MOST_POINTS = 300
_COLOURS = {"GA": theme.PREDICTED, "SA": theme.SERIES[3], "DE": theme.SERIES[2], "Spread": theme.SERIES[2]}
_FIELDS = ("best", "mean", "spread", "diversity", "temperature", "acceptance")


class SearchPlots(QWidget):
    """Fitness, diversity and the annealer's state. Pass `watch` as a job's `on_progress`.

    Without `with_fitness`, the panel gives the `fitness` plot a place of its own.
    """

    def __init__(self, with_fitness: bool = True) -> None:
        super().__init__()
        across = "Search generation"
        self.fitness = Plot("Search", across, tip="The best and the mean of the population. The band is its spread.")
        self.diversity = Plot("Diversity", across, tip="How much the population's recipes differ from each other.")
        self.annealer = Plot(
            "Annealer",
            across,
            tip="The hotter it is, the more moves to a worse recipe are accepted. Both are shares of their greatest.",
        )
        self._plots = (self.fitness, self.diversity, self.annealer)
        for plot in self._plots:
            plot.count_along()
        details = (self.diversity, 1), (self.annealer, 1)
        self.setLayout(row((self.fitness, 3), (column(*details), 2)) if with_fitness else row(*details))
        self.steps: dict[str, list[SearchStep]] = {}
        self._curves: dict[str, dict[str, Any]] = {}
        self._stale: list[Plot] = []
        self._timer = QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._draw_next)
        self.clear()

    def clear(self) -> None:
        self.steps, self._curves, self._stale = {}, {}, []
        for plot in self._plots:
            plot.clear()
        self.annealer.hide()

    def watch(self, progress: Progress) -> None:
        if hasattr(progress.detail, "searcher"):
            self.add(progress.detail)  # type: ignore[arg-type]

    def add(self, step: "SearchStep") -> None:
        self.steps.setdefault(step.searcher, []).append(step)
        self._stale += [plot for plot in self._plots if plot not in self._stale]
        if not self._timer.isActive():
            self._timer.start()

    def _draw_next(self) -> None:
        """One plot a frame, so that no repaint keeps the window waiting."""
        if not self._stale:
            self._timer.stop()
            return
        plot = self._stale.pop(0)
        data: dict[str, np.ndarray] = {}
        for searcher, steps in self.steps.items():
            curves = self._curves.get(searcher) or self._start(steps[0])
            shown = np.unique(np.linspace(0, len(steps) - 1, min(len(steps), MOST_POINTS)).round().astype(int))
            values = {name: np.array([getattr(steps[at], name) for at in shown], float) for name in _FIELDS}
            x = shown + 1.0
            if plot is self.fitness:
                low, high = values["mean"] - values["spread"], values["mean"] + values["spread"]
                # The band stops at the best, which no member passes, whichever way is better.
                if (values["best"] >= values["mean"]).all():
                    high = np.minimum(high, values["best"])
                else:
                    low = np.maximum(low, values["best"])
                curves["band"].setData(*outline(x, low, high))
                names = ["best", "mean", "spread"]
            elif plot is self.diversity:
                names = ["diversity"]
            else:
                names = ["temperature", "acceptance"] if "temperature" in curves else []
            for name in names:
                data |= {f"{searcher} generation": x, f"{searcher} {name}": values[name]}
                if name in curves:
                    scale = np.nanmax(values[name]) or 1 if name == "temperature" else 1
                    curves[name].setData(x, values[name] / scale)
        plot.set_data(data)

    def _start(self, step: "SearchStep") -> dict[str, Any]:
        searcher, colour = step.searcher, _COLOURS[step.searcher]
        self.fitness.set_labels("Search generation", step.quantity)
        curves = self._curves[searcher] = {
            "band": self.fitness.band([], [], [], colour),
            "best": self.fitness.line([], [], "best" if searcher == "Spread" else f"{searcher} best", colour),
            "mean": self.fitness.line([], [], "mean", colour, dashed=True),
            "diversity": self.diversity.line([], [], colour=colour),
        }
        if step.temperature is not None:
            curves["temperature"] = self.annealer.line([], [], "Temperature", theme.SERIES[4])
            curves["acceptance"] = self.annealer.line([], [], "Acceptance", theme.SERIES[2])
            self.annealer.show()
        return curves
