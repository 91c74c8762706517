"""Asking where a campaign is kept on a laboratory's database server."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from softcombi_gui.ui.kit.form_dialog import Prompt
from softcombi_gui.ui.kit.widgets import label
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.shell.recent import Recent


class ServerDialog(Prompt):
    """`reach` opens or creates the campaign, given a URL and a name. It runs on a worker."""

    def __init__(
        self, session: Session, parent: QWidget, verb: str, reach: Callable[[str, str], Any], known: Recent | None
    ) -> None:
        purpose = "A campaign on a database server is shared with everyone in the lab who can connect to it."
        super().__init__(parent, f"{verb} a campaign on a server", purpose, verb)
        self._session = session
        self._reach = reach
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
        reach = self._reach
        self.wait_for(
            self._session.read(lambda: reach(f"{scheme}://{rest}", name), self._reached, self.notices.failure)
        )

    def _reached(self, campaign: Any) -> None:
        self.campaign = campaign
        QSettings().setValue("server", campaign.location)
        self.accept()
