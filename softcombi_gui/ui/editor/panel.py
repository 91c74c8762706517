"""The Design panel: it edits a new design, or revises that of the open campaign."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from softcombi_gui.design.tree import Design
from softcombi_gui.sheets.formats.files import replace_file
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.factors import FactorsPage
from softcombi_gui.ui.editor.fields import TextField
from softcombi_gui.ui.editor.file_import import read_items
from softcombi_gui.ui.editor.help_text import problem_prefix
from softcombi_gui.ui.editor.items import Item, serialise
from softcombi_gui.ui.editor.preview import DesignPreview
from softcombi_gui.ui.editor.revising import RevisionDialog
from softcombi_gui.ui.editor.sync import CampaignSync
from softcombi_gui.ui.editor.tabs import EditorTabs
from softcombi_gui.ui.editor.validation import DesignValidator
from softcombi_gui.ui.editor.view import action_button, make_action
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import button, page
from softcombi_gui.ui.runtime.session import Session

DEBOUNCE_MS = 150  # a pause in the typing, after which the design is validated and autosaved


class DesignPanel(QWidget):
    """The design editor: its tabs and preview, import and export, and the button that starts or revises a campaign."""

    start_requested = Signal(object)  # Design
    unapplied_changed = Signal(bool)

    def __init__(self, session: Session, tabs: EditorTabs, preview: DesignPreview) -> None:
        super().__init__()
        self.session = session
        self.document = document = tabs.document
        document.setParent(self)
        self.validator = preview.validator
        self.notices = Notices()
        self.tabs = tabs
        self.preview = preview
        self.sync = CampaignSync(session, document, self.notices, self)
        self._finish_requested = False

        self.name = TextField(document, "name", "Name of the design", 20)
        # The window's Edit menu owns the shortcuts of these two.
        self.undo_action = make_action(self, "Undo", "undo", document.undo)
        self.redo_action = make_action(self, "Redo", "redo", document.redo)
        self.import_button = button("Import", self._ask_to_import, "import", tip="Load a design file")
        self.export_button = button("Export", self._export, "export", tip="Save as a design file (XML)")
        self.discard_button = button("Discard", self.sync.discard, tip="Drop all that has not been applied")
        self.finish_button = button("", self._finish, "check", "primary")
        self.tabs.set_tools(self.name, action_button(self.undo_action), action_button(self.redo_action))

        splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
        splitter.addWidget(self.tabs)
        splitter.addWidget(self.preview)
        splitter.setSizes([880, 260])
        actions = (self.import_button, self.export_button, self.discard_button, self.finish_button)
        purpose = "What may vary, the rules it must obey, and what you are aiming for."
        self.setLayout(page("Design", purpose, self.notices, (splitter, 1), actions=actions))

        self._debounce = QTimer(self, singleShot=True, interval=DEBOUNCE_MS)
        self._debounce.timeout.connect(self._refresh)
        document.changed.connect(self._edited)
        document.reset.connect(self._rebind)
        document.stack.indexChanged.connect(self._edited)
        self.validator.validated.connect(self._finish_if_requested)
        self.preview.problem_picked.connect(self.tabs.go_to)
        self.tabs.factors.tree.refused.connect(self.notices.failure)
        self.tabs.factors.details.molecule.refused.connect(self.notices.failure)
        self.sync.rebased.connect(self._refresh)
        self.sync.open()

    @staticmethod
    def parts(session: Session) -> Iterator[QWidget | None]:
        document = Document()
        factors = FactorsPage(document, session)
        yield None
        yield EditorTabs(factors)
        yield DesignPreview(DesignValidator(session, document, document))

    @property
    def unapplied(self) -> bool:
        """Whether the campaign's design differs from what the editor shows."""
        return self.session.campaign is not None and self.sync.edited

    def import_file(self, path: Path) -> None:
        self.session.quick(lambda: read_items(path), self._imported, self.notices.failure, slow=True)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.sync.save()

    def _rebind(self) -> None:
        self.name.bound.to(self.document.root)

    def _edited(self) -> None:
        self._finish_requested = False
        self.notices.clear("failure", "unsound")
        self._debounce.start()
        # At once, since a click may come before the timer fires; `_refresh` then sets their true state.
        for control in (self.undo_action, self.redo_action, self.discard_button, self.finish_button):
            control.setEnabled(True)

    def _refresh(self) -> None:
        self._debounce.stop()
        self.sync.save()
        stack = self.document.stack
        revising = self.session.campaign is not None
        edited = self.sync.edited
        self.undo_action.setEnabled(stack.canUndo() or edited)
        self.redo_action.setEnabled(stack.canRedo())
        self.discard_button.setEnabled(edited)
        self.finish_button.setText("Apply changes" if revising else "Start campaign")
        self.finish_button.setEnabled(edited or not revising)
        self.unapplied_changed.emit(revising and edited)
        if self.isVisible() and not self.validator.result:
            self.validator.check()

    def _finish(self) -> None:
        """Start the campaign or apply the changes, as soon as the validation of the present text is in."""
        self.document.commit()
        self._refresh()
        self._finish_requested = self.finish_button.isEnabled()
        if self.validator.result:
            self._finish_if_requested()

    def _finish_if_requested(self) -> None:
        assert self.validator.result
        design = self.validator.result.design
        requested = self._finish_requested
        self._finish_requested = False
        if not requested:
            return
        if not design:
            item, problems = next(iter(self.document.problems.items()))
            problem = problems[0]
            self.notices.error("unsound", f"Not yet. {problem_prefix(item)}{problem.cause} {problem.remedy}")
            self.tabs.go_to(item)
        elif self.session.campaign:
            self._revise(design)
        else:
            self.start_requested.emit(design)

    def _revise(self, design: Design) -> None:
        dialog = RevisionDialog(self.session, design, self.sync.renames, self)
        dialog.accepted.connect(self._revised)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _revised(self) -> None:
        self.sync.reset()
        self.session.say("The design has been changed. Every result is kept.")

    def _ask_to_import(self) -> None:
        if path := dialogs.open_path(self, "Import a design", dialogs.DESIGNS):
            self.import_file(path)

    def _imported(self, root: Item) -> None:
        self.sync.replace(root, "Import")

    def _export(self) -> None:
        xml, _ = serialise(self.document.root)
        name = f"{self.document.root.name or 'Design'}.xml"
        if path := dialogs.save_path(self, "Export the design", name, dialogs.DESIGNS):
            self.notices.clear("failure")
            saved = f"Saved {path.name}"
            self.session.read(
                lambda: replace_file(path, xml.encode()), lambda _: self.session.say(saved), self.notices.failure
            )
