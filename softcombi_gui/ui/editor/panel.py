"""The Design panel: it edits a new design, or revises that of the open campaign."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from softcombi_gui.design.tree import Design
from softcombi_gui.sheets.formats.files import replace_file
from softcombi_gui.ui.editor.checking import Checker
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.exchange import read_items
from softcombi_gui.ui.editor.factors import FactorsPage
from softcombi_gui.ui.editor.fields import TextField
from softcombi_gui.ui.editor.items import Item, written
from softcombi_gui.ui.editor.preview import Preview
from softcombi_gui.ui.editor.revising import RevisionDialog
from softcombi_gui.ui.editor.sync import Follower
from softcombi_gui.ui.editor.tabs import Tabs
from softcombi_gui.ui.editor.view import command, command_button
from softcombi_gui.ui.editor.words import place_of
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import button, page
from softcombi_gui.ui.runtime.session import Session

PAUSE_MS = 150  # in the typing, after which the design is checked and kept


class DesignPanel(QWidget):
    start_requested = Signal(object)  # Design
    unapplied_changed = Signal(bool)

    def __init__(self, session: Session, tabs: Tabs, preview: Preview) -> None:
        super().__init__()
        self.session = session
        self.document = document = tabs.document
        document.setParent(self)
        self.checker = preview.checker
        self.notices = Notices()
        self.tabs = tabs
        self.preview = preview
        self.follower = Follower(session, document, self.notices, self)
        self._finishing = False

        self.name = TextField(document, "name", "Name of the design", 26)
        # The window's Edit menu owns the shortcuts of these two.
        self.undo_action = command(self, "Undo", "undo", document.undo)
        self.redo_action = command(self, "Redo", "redo", document.redo)
        self.import_button = button("Import", self._ask_to_import, "file-import-outline", tip="Load a design file")
        self.export_button = button("Export", self._export, "file-export-outline", tip="Save as a design file (XML)")
        self.discard_button = button("Discard", self.follower.discard, tip="Drop all that has not been applied")
        self.finish_button = button("", self._finish, "check", "primary")
        self.tabs.set_tools(self.name, command_button(self.undo_action), command_button(self.redo_action))

        splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
        splitter.addWidget(self.tabs)
        splitter.addWidget(self.preview)
        splitter.setSizes([880, 260])
        actions = (self.import_button, self.export_button, self.discard_button, self.finish_button)
        purpose = "What may vary, the rules it must obey, and what you are aiming for."
        self.setLayout(page("Design", purpose, self.notices, (splitter, 1), actions=actions))

        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._catch_up)
        document.changed.connect(self._edited)
        document.reset.connect(self._rebind)
        document.stack.indexChanged.connect(self._edited)
        self.checker.judged.connect(self._judged)
        self.preview.problem_picked.connect(self.tabs.go_to)
        self.tabs.factors.tree.refused.connect(self.notices.failure)
        self.follower.followed.connect(self._catch_up)
        self.follower.open()

    @staticmethod
    def parts(session: Session) -> Iterator[QWidget | None]:
        factors = FactorsPage(document := Document())
        yield None
        yield Tabs(factors)
        yield Preview(Checker(session, document, document))

    @property
    def unapplied(self) -> bool:
        """Whether the campaign's design differs from what the editor shows."""
        return self.session.campaign is not None and self.follower.edited

    def import_file(self, path: Path) -> None:
        self.session.quick(lambda: read_items(path), self._imported, self.notices.failure, slow=True)

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def hideEvent(self, event: QHideEvent) -> None:
        self.follower.keep()

    def _rebind(self) -> None:
        self.name.bound.to(self.document.root)

    def _edited(self) -> None:
        self._finishing = False
        self.notices.clear("failure", "unsound")
        self._pause.start()
        # At once, since a click may come before the pause is over; `_catch_up` has the last word.
        for control in (self.undo_action, self.redo_action, self.discard_button, self.finish_button):
            control.setEnabled(True)

    def _catch_up(self) -> None:
        self._pause.stop()
        self.follower.keep()
        stack = self.document.stack
        revising = self.session.campaign is not None
        edited = self.follower.edited
        self.undo_action.setEnabled(stack.canUndo() or edited)
        self.redo_action.setEnabled(stack.canRedo())
        self.discard_button.setEnabled(edited)
        self.finish_button.setText("Apply changes" if revising else "Start campaign")
        self.finish_button.setEnabled(edited or not revising)
        self.unapplied_changed.emit(revising and edited)
        if self.isVisible() and not self.checker.verdict:
            self.checker.check()

    def _finish(self) -> None:
        self.document.settle()
        self._catch_up()
        self._finishing = self.finish_button.isEnabled()
        if self.checker.verdict:
            self._judged()

    def _judged(self) -> None:
        assert self.checker.verdict
        design = self.checker.verdict.design
        finishing = self._finishing
        self._finishing = False
        if not finishing:
            return
        if not design:
            item, [problem, *_] = next(iter(self.document.problems.items()))
            self.notices.error("unsound", f"Not yet. {place_of(item)}{problem.cause} {problem.remedy}")
            self.tabs.go_to(item)
        elif self.session.campaign:
            self._revise(design)
        else:
            self.start_requested.emit(design)

    def _revise(self, design: Design) -> None:
        dialog = RevisionDialog(self.session, design, self.follower.renames, self)
        dialog.accepted.connect(self._revised)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _revised(self) -> None:
        self.follower.start_afresh()
        self.session.say("The design has been changed. Every result is kept.")

    def _ask_to_import(self) -> None:
        if path := dialogs.open_path(self, "Import a design", dialogs.DESIGNS):
            self.import_file(path)

    def _imported(self, root: Item) -> None:
        self.follower.replace(root, "Import")

    def _export(self) -> None:
        xml, _ = written(self.document.root)
        name = f"{self.document.root.name or 'Design'}.xml"
        if path := dialogs.save_path(self, "Export the design", name, dialogs.DESIGNS):
            self.notices.clear("failure")
            saved = f"Saved {path.name}"
            self.session.read(
                lambda: replace_file(path, xml.encode()), lambda _: self.session.say(saved), self.notices.failure
            )
