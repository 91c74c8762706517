"""The methods of `Campaign` for its end: confirmation runs, and figures, tables and text for a paper."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from softcombi_gui.campaign import editing
from softcombi_gui.campaign.queries import Where
from softcombi_gui.campaign.related_work import RelatedWork
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.insight.paper.settings import FigureSettings
from softcombi_gui.jobs import Job, drain
from softcombi_gui.settings import keywords

if TYPE_CHECKING:
    from softcombi_gui.charts.chart import Chart

CONFIRMATION_RUNS = 3
MOST_CONFIRMATION_RUNS = 100


class Concluding(RelatedWork):
    """Of these, only `confirm` changes the campaign."""

    def confirm(
        self, runs: int = CONFIRMATION_RUNS, tolerances: Mapping[str, Any] | None = None, of: str | None = None
    ) -> list[str]:
        """Add pending runs of `insight().robust_recipe()`, with their predictions. Returns their ids."""
        return drain(self.confirming(runs, tolerances, of))

    def confirming(self, runs: int, tolerances: Mapping[str, Any] | None, of: str | None) -> Job[list[str]]:
        """`confirm` as a job."""
        from softcombi_gui.campaign.methods import CONFIRMATION
        from softcombi_gui.insight.robustness import robust_forecast, robust_recipe

        if not hasattr(runs, "__index__") or not 1 <= runs <= MOST_CONFIRMATION_RUNS:
            remedy = f"Give a whole number from 1 to {MOST_CONFIRMATION_RUNS}."
            raise SoftCombiError(f"The number of confirmation runs is {runs!r}.", remedy)
        analysis = self.insight().analysis(of)
        if (robust := (yield from robust_forecast(analysis, tolerances))) is None:
            raise SoftCombiError("There are too few results for a model.", "Record the results of a generation first.")
        recipe = yield from robust_recipe(analysis, robust)
        predicted = robust.forecast.surrogate.predict(np.tile(recipe, (runs, 1)))
        adding = partial(editing.adding, recipe, CONFIRMATION, False, runs=runs, predicted=predicted)
        action = self._repository.write(adding)
        return action["rows"]["ids"] if action else []

    def methods(self) -> str:
        """A paragraph for a paper, which states what was done."""
        from softcombi_gui.campaign.methods import methods_paragraph

        return methods_paragraph(self._state)

    def plots(self) -> "dict[str, Chart]":
        """The plots of the report, by title."""
        from softcombi_gui.insight.report.contents import report_plots

        return dict(report_plots(self.insight()))

    @keywords(FigureSettings)
    def save_figure(self, plot: "Chart | str", out: Where, **settings: Any) -> None:
        """Write a plot, or that of `plots` with this title, as a vector .pdf or .svg, or a .png or .tif at 600 dpi."""
        from softcombi_gui.insight.paper.figure import save_figure

        wanted = FigureSettings(**settings)
        save_figure(self._plot(plot) if isinstance(plot, str) else plot, out, wanted)

    def save_catalysts(self, out: Where, of: str | None = None) -> int:
        """Write `insight().catalysts()` as a new .csv, with units in the headers. Returns how many rows it has."""
        from softcombi_gui.insight.paper.tables import with_units
        from softcombi_gui.sheets.exporting.writing import write_table

        insight = self.insight()
        table = with_units(insight.catalysts(of), insight.history)
        write_table(Path(out), [list(table), *table.astype(object).where(table.notna(), None).to_numpy().tolist()])
        return len(table)

    def _plot(self, wanted: str) -> "Chart":
        """The report is worked out only as far as this plot."""
        from softcombi_gui.insight.report.contents import report_plots

        titles = []
        for title, chart in report_plots(self.insight()):
            if title == wanted:
                return chart
            titles.append(title)
        raise SoftCombiError(f"There is no plot '{wanted}'.", suggest(wanted, titles))
