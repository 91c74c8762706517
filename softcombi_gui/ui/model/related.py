"""The one door to related work: the results of other campaigns and sheets, and the library's saved networks."""

from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtWidgets import QRadioButton, QStackedWidget

from softcombi_gui.campaign.trust import source_frame, trust_texts
from softcombi_gui.related.plan import RelatedPlan
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.tables import FrameView
from softcombi_gui.ui.kit.widgets import STRETCH, Empty, button, column, holding, label, row
from softcombi_gui.ui.model.library import LibraryTab
from softcombi_gui.ui.model.matching import MatchDialog
from softcombi_gui.ui.model.tab import Tab
from softcombi_gui.ui.runtime.session import Session

SOURCES = "Campaigns and spreadsheets (*.softcombi *.xlsx *.xls *.ods *.csv *.tsv *.txt)"
_ABOUT = (
    "Another campaign, a paper's table, a calculation or a cheaper test can guide the proposals from the first "
    "generation. It may have other elements, options, ranges and scales."
)
_TRUST = "Trust is how well a source agrees with your own results. One that misleads is soon ignored."


class RelatedTab(Tab):
    """Lists the related sources with the trust in each, and adds, matches and removes them. It holds the library."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.library = LibraryTab(session)
        self._frame = pd.DataFrame({"source": [], "remarks": []})
        self.results_way = QRadioButton("Results from elsewhere")
        self.library_way = QRadioButton("A saved network, from the model library")
        self.sources = FrameView()
        self.sources.setAccessibleName("Related sources")
        self.sources.setSelectionMode(FrameView.SelectionMode.SingleSelection)
        self.sources.selectionModel().selectionChanged.connect(self.update_controls)
        self.sources.doubleClicked.connect(self._match)
        self.remarks = label(role="muted", wrap=True)
        self.add_first = button("Add a campaign or a sheet…", self._ask, "plus", "primary")
        self.add = button("Add a campaign or a sheet…", self._ask, "plus")
        self.match = button("Match names…", self._match, "swap")
        self.remove = button("Remove", self._remove, "bin", tip="Undo brings it back.")
        actions = row(self.add, STRETCH, self.match, self.remove, gap=8)
        self._stack = QStackedWidget()
        self._stack.addWidget(Empty("book", "Few campaigns start from nothing", _ABOUT, self.add_first))
        self._stack.addWidget(
            holding(column(label(_TRUST, "muted", wrap=True), (self.sources, 1), self.remarks, actions))
        )
        self._stack.addWidget(self.library)
        ways = holding(row(label("Learn from", "strong"), self.results_way, self.library_way, STRETCH, gap=18))
        self.setLayout(column(ways, self.notices, (self._stack, 1), self.stop))
        self.setContentsMargins(0, 10, 0, 0)
        self.library_way.toggled.connect(self.catch_up)
        self.reset()

    def reset(self) -> None:
        super().reset()
        self.library.reset()
        self._frame = self._frame[:0]
        self.results_way.setEnabled(self.session.campaign is not None)
        (self.results_way if self.session.campaign else self.library_way).setChecked(True)

    def catch_up(self) -> None:
        self.update_controls()
        if self.library_way.isChecked():
            self.library.catch_up()
        elif campaign := self.session.campaign:
            self.session.quick(lambda: source_frame(campaign.snapshot().state), self._show_sources)

    def update_controls(self) -> None:
        self._stack.setCurrentIndex(2 if self.library_way.isChecked() else int(len(self._frame) > 0))
        selected = self._frame.iloc[self.sources.selected_rows() if len(self._frame) else []]
        self.match.setEnabled(len(selected) > 0)
        self.remove.setEnabled(len(selected) > 0)
        self.remarks.setText("".join(selected["remarks"]))

    def add_source(self, path: Path) -> None:
        """Read it, and show how its names would be matched before anything is stored."""
        campaign = self.session.campaign
        assert campaign

        def read(answers: dict[str, str]) -> RelatedPlan:
            return campaign.preview_related(path, answers=answers).with_likely()

        def show(plan: RelatedPlan) -> None:
            self.session.say("")
            MatchDialog(self.session, self, plan, read).open()

        self.notices.clear()
        self.session.say(f"Reading {path.name}…")
        self.session.quick(partial(read, {}), show, self.notices.failure, owner=self)

    def _selected(self) -> str:
        return next(
            (self._frame["source"].iloc[at] for at in self.sources.selected_rows() if at < len(self._frame)), ""
        )

    def _show_sources(self, frame: pd.DataFrame) -> None:
        """The list at once, and the trust when the model has been fitted."""
        self._show_frame(frame.assign(trust="…"))
        if len(frame) and (campaign := self.session.campaign):
            self.session.quick(campaign.weighing_related, self._show_trust, self.notices.failure, slow=True)

    def _show_trust(self, frame: pd.DataFrame) -> None:
        self._show_frame(frame.assign(trust=trust_texts(frame)))

    def _show_frame(self, frame: pd.DataFrame) -> None:
        names = list(frame["source"])
        selected = self._selected()
        self._frame = frame
        self.sources.set_frame(frame[["source", "trust", "rows", "responses", "from"]].rename(columns=str.capitalize))
        self.sources.select_rows([names.index(selected) if selected in names else len(names) - 1] if names else [])
        self.update_controls()

    def _ask(self) -> None:
        if path := dialogs.open_path(self, "Learn from related work", SOURCES):
            self.add_source(path)

    def _match(self) -> None:
        if (campaign := self.session.campaign) and (name := self._selected()):
            self.session.quick(partial(campaign.related_source, name), self._open_matches, self.notices.failure)

    def _open_matches(self, plan: RelatedPlan) -> None:
        MatchDialog(self.session, self, plan).open()

    def _remove(self) -> None:
        if (campaign := self.session.campaign) and (name := self._selected()):
            self.session.change(partial(campaign.remove_related, name), self.session.say, self.notices.failure)
