"""Asking where a campaign is kept on a laboratory's database server."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from softcombi_gui.ui.kit.form_dialog import FormDialog
from softcombi_gui.ui.kit.widgets import label
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.shell.recent import RecentCampaign


class ServerDialog(FormDialog):
    """Asks for an address, a password and a name. `load(url, name)` opens or creates the campaign, on a worker."""

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        verb: str,
        load: Callable[[str, str], Any],
        known: RecentCampaign | None,
    ) -> None:
        purpose = "A campaign on a database server is shared with everyone in the lab who can connect to it."
        super().__init__(parent, f"{verb} a campaign on a server", purpose, verb)
        self._session = session
        self._load = load
        self.campaign: Any = None
        self.address = QLineEdit(known.location if known else str(QSettings().value("server", "")))
        self.address.setPlaceholderText("postgresql://user@server/database")
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.name = QLineEdit(known.name if known else "")
        form = QFormLayout()
        form.addRow("&Address", self.address)
        form.addRow("&Password", self.password)
        form.addRow("", label("The password is never stored.", "small"))
        form.addRow("Campaign &name", self.name)
        self.body.addLayout(form)
        (self.password if self.address.text() else self.address).setFocus()

    def submit(self) -> None:
        scheme, _, rest = self.address.text().strip().partition("://")
        user, _, place = rest.rpartition("@")
        name = self.name.text().strip()
        password = self.password.text()
        if not rest or not name or (password and not user):
            self.notices.error("incomplete", "Give an address such as postgresql://user@server/database, and a name.")
            return
        if password:
            rest = f"{user.partition(':')[0]}:{quote(password, safe='')}@{place}"
        load = self._load
        self.wait_for(self._session.read(lambda: load(f"{scheme}://{rest}", name), self._loaded, self.notices.failure))

    def _loaded(self, campaign: Any) -> None:
        self.campaign = campaign
        QSettings().setValue("server", campaign.location)
        self.accept()
