"""The campaign's results by generation, with the predictions for the proposal beside them."""

from dataclasses import replace

import pandas as pd

from softcombi_gui.experiments.history import History
from softcombi_gui.insight.aims import aims_of, objective_aims
from softcombi_gui.insight.progress import results_by_generation
from softcombi_gui.insight.views.by_generation import by_generation_chart
from softcombi_gui.ui.kit.chart_plot import ChartPlot
from softcombi_gui.ui.kit.widgets import drop_down

MAX_POINTS = 1_500  # it is redrawn on the window's thread at every proposal
MIN_GENERATIONS = 3  # on the axis
CAPTION = "Dots were measured in the lab. Orange rings are predictions for the proposal, with their 90% intervals."


class RecordPlot(ChartPlot):
    """Shows one objective or, with none, a response. The list `objective` chooses it, and the owner draws again."""

    def __init__(self) -> None:
        super().__init__(legend_columns=3)
        self.objective = drop_down("Objective to plot")
        self.header.insertWidget(1, self.objective)

    def draw(self, history: History, proposed: History | None = None) -> None:
        aims = objective_aims(history.design) or list(aims_of(history).values())
        self._list_aims([aim.name for aim in aims])
        aim = aims[self.objective.currentIndex()]
        results = results_by_generation(history, aim)
        first = int(results["generation"].to_numpy().min(initial=1))
        last = max(first + MIN_GENERATIONS - 1, (proposed or history).last_generation)
        chart = by_generation_chart(results, aim, proposed, (first, last), MAX_POINTS)
        self.set_chart(replace(chart, caption=CAPTION, data=_table_to_copy(results, aim.name, proposed)))

    def _list_aims(self, names: list[str]) -> None:
        listed = [self.objective.itemText(index) for index in range(self.objective.count())]
        if listed != names:
            self.objective.clear()
            self.objective.addItems(names)
        self.objective.setVisible(len(names) > 1)


def _table_to_copy(results: pd.DataFrame, name: str, proposed: History | None) -> pd.DataFrame:
    """The results, and the proposal's predictions in the columns beside them."""
    table = results[["id", "generation", "measured"]].rename(columns={"measured": f"measured {name}"})
    if not proposed or name not in proposed.predictions:
        return table
    value, low, high = proposed.predictions[name]
    predictions = pd.DataFrame({"proposed id": proposed.ids, f"predicted {name}": value, "low": low, "high": high})
    return pd.concat([table.reset_index(drop=True), predictions], axis=1)
