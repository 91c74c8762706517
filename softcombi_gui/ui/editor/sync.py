"""Keeping the editor in step with the campaign, without ever dropping an edit unasked."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from softcombi_gui.design.problems import DesignError
from softcombi_gui.design.tree import Design
from softcombi_gui.design.xml import from_xml
from softcombi_gui.ui.editor import autosave
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.items import Item, items_from_design, serialise
from softcombi_gui.ui.editor.renames import mark_origins, renames_of
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import button
from softcombi_gui.ui.runtime.session import Session

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign

_OVERTAKEN = "The campaign's design has changed since you began these edits. Applying them replaces that change."


class CampaignSync(QObject):
    """Compares the document with its base, the campaign's design, and autosaves the difference.

    When the base changes, the document follows it unless that would lose edits. Then the user is warned.
    """

    rebased = Signal()  # the edits are now compared with another design

    def __init__(self, session: Session, document: Document, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.document = document
        self.notices = notices
        self._campaign: Campaign | None = None
        self._saved: autosave.UnappliedEdits | None = None
        self._edits_base_xml = ""  # the XML of the design that the edits were made on
        self._rebase(Design())
        session.opened.connect(self._campaign_opened)
        session.changed.connect(self._campaign_changed)

    @property
    def edited(self) -> bool:
        return serialise(self.document.root)[0] != self._base_xml or bool(self.renames)

    @property
    def renames(self) -> dict[str, str]:
        return renames_of(self.document.root, self._base)

    def open(self) -> None:
        """Show the session's design, or the edits that were left unapplied on it."""
        self._campaign = self.session.campaign
        edits = self._saved = autosave.load(self._campaign)
        self._rebase(self._campaign_design())
        if not edits:
            self.reset()
            return
        self._edits_base_xml = edits.base
        self.document.load(Item.from_data(edits.items))
        self.notices.clear()
        if edits.base != self._base_xml:
            self.notices.warning("overtaken", _OVERTAKEN)
        elif self._campaign:
            self._notify("restored", "These changes from last time have not been applied yet.")
        else:
            self._notify("restored", "This is the design that you were working on. Discard it to begin another.")
        self.rebased.emit()

    def reset(self) -> None:
        """Show the base design, with nothing to undo."""
        self._edits_base_xml = self._base_xml
        self.document.load(self._unedited())
        self.notices.clear()
        self.rebased.emit()

    def save(self) -> None:
        edits = autosave.UnappliedEdits(self._edits_base_xml, self.document.root.as_data()) if self.edited else None
        if edits != self._saved:  # another window on this campaign may be saving edits of its own
            autosave.save(self._campaign, edits)
            self._saved = edits

    def discard(self) -> None:
        self.replace(self._unedited(), "Discard")
        self._edits_base_xml = self._base_xml

    def replace(self, root: Item, label: str) -> None:
        """Replace the whole document, as one undo command with this label."""
        had_edits = self.edited
        with self.document.change(label):
            self.document.replace(mark_origins(root, self._base))
        self.notices.clear()
        if had_edits:
            self._notify("replaced", "Your earlier edits have been set aside. Undo brings them back.")

    def _notify(self, name: str, text: str) -> None:
        self.notices.info(name, text, button("OK", lambda: self.notices.clear(name), role="link"))

    def _campaign_design(self) -> Design:
        return self.session.history.design if self.session.history is not None else Design()

    def _rebase(self, design: Design) -> None:
        self._design = design
        self._base = items_from_design(design)
        self._base_xml = serialise(self._base)[0]

    def _unedited(self) -> Item:
        return mark_origins(Item.from_data(self._base.as_data()), self._base)

    def _campaign_opened(self) -> None:
        if self._campaign is None and self._shows(self._campaign_design()):
            autosave.save(None, None)  # the new design has become this campaign
        else:
            self.save()
        self.open()

    def _campaign_changed(self) -> None:
        """The campaign may have been revised from here, by an undo, or by another program."""
        design = self._campaign_design()
        if design is self._design or design == self._design:
            self._design = design
            return
        nothing_to_lose = not self.edited or self._shows(design)
        self._rebase(design)
        if nothing_to_lose:
            self.reset()
        else:
            self.notices.warning("overtaken", _OVERTAKEN)
            self.rebased.emit()

    def _shows(self, design: Design) -> bool:
        """Whether the document is exactly this design."""
        try:
            return from_xml(serialise(self.document.root)[0]) == design
        except DesignError:
            return False
