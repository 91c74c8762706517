"""The campaigns that were opened last."""

import json
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSettings

MOST = 8


class Recent(NamedTuple):
    location: str  # a path, or a server's URL without its password
    name: str
    on_server: bool

    @property
    def title(self) -> str:
        return self.name if self.on_server else Path(self.location).stem


def recent_campaigns() -> list[Recent]:
    return [Recent(*entry) for entry in json.loads(str(QSettings().value("recent", "[]")))]


def remember(campaign: Recent) -> None:
    _keep([campaign, *(other for other in recent_campaigns() if other != campaign)][:MOST])


def forget(campaign: Recent) -> None:
    _keep([other for other in recent_campaigns() if other != campaign])


def _keep(campaigns: list[Recent]) -> None:
    QSettings().setValue("recent", json.dumps(campaigns))
