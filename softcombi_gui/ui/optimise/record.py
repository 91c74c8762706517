"""The campaign so far, with the proposal beside it. Measurements are blue dots; predictions are orange rings."""

from typing import Any

import numpy as np
import pyqtgraph as pg

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.design.objectives import gain
from softcombi_gui.experiments.history import History
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.plots import Plot, faded
from softcombi_gui.ui.kit.widgets import drop_down
from softcombi_gui.wording import with_unit

MOST_DOTS = 1_500
BREADTH = 0.6  # of a generation's cloud of dots


class RecordPlot(Plot):
    def __init__(self) -> None:
        tip = "Dots were measured in the lab. Rings are predictions for the proposal, with their 90% intervals."
        super().__init__("Results by generation", "Generation", tip=tip)
        self.count_along()
        self.objective = drop_down("Objective to plot")
        self.header.insertWidget(1, self.objective)

    def draw(self, history: History, proposed: History | None = None) -> None:
        self.clear()
        design = history.design
        if design.objective_names != [self.objective.itemText(at) for at in range(self.objective.count())]:
            self.objective.clear()
            self.objective.addItems(design.objective_names)
        self.objective.setVisible(len(design.objectives) > 1)
        name = self.objective.currentText()
        aim = design.objectives[self.objective.currentIndex()]
        self.set_labels("Generation", with_unit(name, design.unit_of(name)))
        rows = np.flatnonzero(history.usable & ~np.isnan(history.outcomes[name]))
        values = history.outcomes[name][rows]
        generations = history.generations[rows]
        data: dict[str, Any] = {"id": history.ids[rows], "generation": generations, f"measured {name}": values}
        if len(rows):
            drawn = np.argsort(values)[np.linspace(0, len(rows) - 1, min(len(rows), MOST_DOTS)).astype(int)]
            self.points(_fanned(generations)[drawn], values[drawn], "Measured", size=7 if len(rows) < 400 else 4)
            numbers, best = _best_so_far(generations, np.where(history.meets_limits[rows], gain(aim, values), -np.inf))
            steps = np.column_stack([numbers - 0.5, numbers + 0.5]).ravel()
            self.line(steps, np.repeat(values[best], 2), "Best so far", theme.SERIES[2])
        if proposed and name in proposed.predictions:
            x = _fanned(proposed.generations)
            (value, low, high) = proposed.predictions[name]
            self.intervals(x, low, high)
            ring = {"brush": faded(theme.PREDICTED, 0.25), "pen": pg.mkPen(theme.PREDICTED, width=1.6)}
            self.points(x, value, "Predicted", size=7, **ring)
            data |= {"proposed id": proposed.ids, f"predicted {name}": value, "low": low, "high": high}
        first = int(generations.min(initial=1))
        self.item.setXRange(first - 0.5, max(first + 2, (proposed or history).last_generation) + 0.5, padding=0.01)
        self.set_data(data)


def _fanned(generations: Ints) -> Floats:
    """Each generation's experiments side by side, in their run order."""
    x = generations.astype(float)
    for number in np.unique(generations):
        among = generations == number
        x[among] += BREADTH * ((np.arange(among.sum()) + 0.5) / among.sum() - 0.5)
    return x


def _best_so_far(generations: Ints, gains: Floats) -> tuple[Ints, Ints]:
    """The generations by which some result has met the limits, and the place of the best one until then."""
    numbers = np.unique(generations)
    best = np.array([np.where(generations <= number, gains, -np.inf).argmax() for number in numbers])
    found = (gains[best] > -np.inf) & (generations[best] <= numbers)
    return numbers[found], best[found]
