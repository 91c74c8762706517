"""A rehearsal's curves and table."""

from itertools import cycle
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.plots import Plot
from softcombi_gui.ui.kit.tables import FrameView
from softcombi_gui.ui.kit.widgets import column, label

if TYPE_CHECKING:
    from softcombi_gui.rehearsal.standings import Standings
from softcombi_gui.strategies.registry import DEFAULT_STRATEGY

MOST_BANDS = 3  # more would hide each other
MOST_ROWS = 5  # in view at once


class RehearsalResultView(QWidget):
    """The best-so-far curve of each plan and, once the rehearsal is over, the summary table."""

    def __init__(self) -> None:
        super().__init__()
        tip = "The median campaign, without the lab's noise. A band runs from the unluckiest campaign to the luckiest."
        self.plot = Plot("Best found so far", "Experiments", tip=tip)
        self.table = FrameView()
        self.plot.count_along()
        self.footnote = label(role="small", wrap=True)  # for the dialog to place
        self._drawn: Standings | None = None
        self.setLayout(column((self.plot, 1), self.table))
        self.clear()

    def clear(self) -> None:
        self.plot.clear()
        self.plot.item.setRange(xRange=(0, 100), yRange=(0, 100), disableAutoRange=False)
        self.table.hide()
        self.footnote.setText("Press Rehearse to see how many experiments each plan needs.")

    def draw(self, standings: "Standings") -> None:
        if standings is self._drawn:
            return
        self._drawn = standings
        colours = cycle(theme.SERIES)
        self.plot.clear()
        self.plot.set_labels("Experiments", standings.quantity)
        for plan, curve in standings.by_plan.items():
            colour = theme.GREY if plan.strategy == "random" else next(colours)
            x = curve["Experiments"]
            if len(standings.runs) <= MOST_BANDS:
                self.plot.band(x, curve["Unluckiest"].bfill(), curve["Luckiest"].bfill(), colour)
            self.plot.line(
                x,
                curve["Median"],
                str(plan).removesuffix(" at a time"),
                colour,
                dashed=plan.strategy != DEFAULT_STRATEGY,
            )
            self.plot.points(x, curve["Median"], colour=colour, size=6)
        self.plot.set_data(standings.curves)
        self.footnote.setText(standings.scale)

    def show_final(self, standings: "Standings") -> None:
        self.draw(standings)
        self.table.set_frame(standings.summary)
        self.table.fit_height(MOST_ROWS)
        self.table.show()
        self.footnote.setText(" ".join([standings.scale, *standings.remarks]))
