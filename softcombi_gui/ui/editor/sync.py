"""Keeping the editor in step with the campaign, without ever dropping an edit unasked."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from softcombi_gui.design.problems import DesignError
from softcombi_gui.design.tree import Design
from softcombi_gui.design.xml import from_xml
from softcombi_gui.ui.editor import autosave
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.items import Item, items_of, written
from softcombi_gui.ui.editor.renames import mark_origins, renames_of
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import button
from softcombi_gui.ui.runtime.session import Session

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign

_OVERTAKEN = "The campaign's design has changed since you began these edits. Applying them replaces that change."


class Follower(QObject):
    followed = Signal()  # the design that the edits are compared with is another

    def __init__(self, session: Session, document: Document, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.document = document
        self.notices = notices
        self._campaign: Campaign | None = None
        self._kept: autosave.Edits | None = None
        self._begun_on = ""  # the XML of the design that the edits were made on
        self._rebase(Design())
        session.opened.connect(self._switch)
        session.changed.connect(self._follow)

    @property
    def edited(self) -> bool:
        return written(self.document.root)[0] != self._base_xml or bool(self.renames)

    @property
    def renames(self) -> dict[str, str]:
        return renames_of(self.document.root, self._base)

    def open(self) -> None:
        """Show the session's design, or the edits that were left unapplied on it."""
        self._campaign = self.session.campaign
        edits = self._kept = autosave.kept(self._campaign)
        self._rebase(self._present())
        if not edits:
            self.start_afresh()
            return
        self._begun_on = edits.base
        self.document.load(Item.from_data(edits.items))
        self.notices.clear()
        if edits.base != self._base_xml:
            self.notices.warning("overtaken", _OVERTAKEN)
        elif self._campaign:
            self._tell("restored", "These changes from last time have not been applied yet.")
        else:
            self._tell("restored", "This is the design that you were working on. Discard it to begin another.")
        self.followed.emit()

    def start_afresh(self) -> None:
        self._begun_on = self._base_xml
        self.document.load(self._unedited())
        self.notices.clear()
        self.followed.emit()

    def keep(self) -> None:
        edits = autosave.Edits(self._begun_on, self.document.root.as_data()) if self.edited else None
        if edits != self._kept:  # another window on this campaign may be keeping edits of its own
            autosave.keep(self._campaign, edits)
            self._kept = edits

    def discard(self) -> None:
        self.replace(self._unedited(), "Discard")
        self._begun_on = self._base_xml

    def replace(self, root: Item, label: str) -> None:
        had_edits = self.edited
        with self.document.change(label):
            self.document.replace(mark_origins(root, self._base))
        self.notices.clear()
        if had_edits:
            self._tell("replaced", "Your earlier edits have been set aside. Undo brings them back.")

    def _tell(self, name: str, text: str) -> None:
        self.notices.info(name, text, button("OK", lambda: self.notices.clear(name), role="link"))

    def _present(self) -> Design:
        return self.session.history.design if self.session.history is not None else Design()

    def _rebase(self, design: Design) -> None:
        self._design = design
        self._base = items_of(design)
        self._base_xml = written(self._base)[0]

    def _unedited(self) -> Item:
        return mark_origins(Item.from_data(self._base.as_data()), self._base)

    def _switch(self) -> None:
        if self._campaign is None and self._shows(self._present()):
            autosave.keep(None, None)  # the new design has become this campaign
        else:
            self.keep()
        self.open()

    def _follow(self) -> None:
        """The campaign may have been revised from here, by an undo, or by another program."""
        design = self._present()
        if design is self._design or design == self._design:
            self._design = design
            return
        nothing_to_lose = not self.edited or self._shows(design)
        self._rebase(design)
        if nothing_to_lose:
            self.start_afresh()
        else:
            self.notices.warning("overtaken", _OVERTAKEN)
            self.followed.emit()

    def _shows(self, design: Design) -> bool:
        try:
            return from_xml(written(self.document.root)[0]) == design
        except DesignError:
            return False
