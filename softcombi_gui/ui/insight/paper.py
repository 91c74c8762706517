"""The tab for a paper: a free plot, the table of catalysts and the methods paragraph."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QApplication, QCheckBox

from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.paper.tables import results_table, with_units
from softcombi_gui.insight.views.view import TitledTable, View
from softcombi_gui.ui.insight.page import Task
from softcombi_gui.ui.insight.viewing import ViewPage
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.figure_dialog import FigureDialog
from softcombi_gui.ui.kit.widgets import STRETCH, button, drop_down, label, row
from softcombi_gui.ui.runtime.session import Session

ABOUT = "The table has a row for each catalyst, at the best conditions that it was tested at."


class PaperPage(ViewPage):
    """Lists to choose the columns of a plot, and buttons that take the figure, the table and the text away."""

    needs_model = False

    def __init__(self, session: Session) -> None:
        self.methods = button("Copy methods", self._copy_methods, "copy", tip="A paragraph on what was done")
        self.save_table = button("Save table…", self._save_table, "table")
        self.export = button("Export figure…", self._export, "export")
        super().__init__(session, self.methods, self.save_table, self.export)
        self.add_plot().legend.setColumnCount(3)  # catalysts have long names
        self.plots[0].setParent(self.gallery)
        self.boxes = [drop_down(name, 14) for name in ("Along the bottom", "Up the side", "Coloured by")]
        self.lines = QCheckBox("Join with lines")
        self.lines.clicked.connect(self.reload)
        for box in self.boxes:
            box.activated.connect(self.reload)
        x, y, by = self.boxes
        lists = label("Plot", "muted"), y, label("against", "muted"), x, label("by", "muted"), by
        self.content.layout().insertLayout(0, row(*lists, self.lines, STRETCH, gap=6))  # type: ignore[union-attr]

    def task(self) -> Task:
        return partial(_paper, [box.currentData() for box in self.boxes], self.lines.isChecked())

    def receive(self, result: tuple[View, list[str], list[str | None]]) -> None:  # type: ignore[override]
        view, names, shown = result
        for box, chosen in zip(self.boxes, shown, strict=True):
            box.clear()
            if box is self.boxes[2]:
                box.addItem("nothing", None)
            for name in names:
                box.addItem(name, name)
            box.setCurrentIndex(max(box.findData(chosen), 0))
        super().receive(view)

    def _export(self) -> None:
        if self.view:
            FigureDialog(self, self.view.charts[0]).open()

    def _save_table(self) -> None:
        campaign = self.session.campaign
        kind = "CSV UTF-8 (*.csv)"
        if campaign and (path := dialogs.save_path(self, "Save the table", "Catalysts", kind, replace=False)):
            work = partial(campaign.save_catalysts, path, self.aim)
            self.session.quick(work, lambda _: self.session.say(f"Saved {path.name}"), self.notices.failure)

    def _copy_methods(self) -> None:
        if campaign := self.session.campaign:
            self.session.quick(campaign.methods, self._copy, self.notices.failure)

    def _copy(self, paragraph: str) -> None:
        QApplication.clipboard().setText(paragraph)
        closer = button("Dismiss", self.notices.clear, role="link")
        self.notices.success("methods", f"Copied: {paragraph}", closer)


def _paper(chosen: Sequence[str | None], lines: bool, insight: Insight, aim: str | None) -> tuple[object, ...]:
    """It opens on the second response against the first or, if there is only one, on that by generation."""
    history = insight.history
    names = list(results_table(history))
    usual = ["generation", *history.design.response_names[:2]][-2:]
    x, y = (name if name and name in names else default for name, default in zip(chosen, usual, strict=False))
    by = chosen[2] if chosen[2] in names else None
    table = TitledTable("Catalysts", with_units(insight.catalysts(aim), history), ABOUT)
    return View("Paper", [ABOUT], [insight.plot(x, y, by, lines)], [table]), names, [x, y, by]
