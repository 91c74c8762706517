"""The campaigns that were opened last."""

import json
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSettings

MOST_RECENT = 8


class RecentCampaign(NamedTuple):
    """An entry in the list of recent campaigns. The fields are stored in this order."""

    location: str  # a path, or a server's URL without its password
    name: str
    on_server: bool

    @property
    def title(self) -> str:
        return self.name if self.on_server else Path(self.location).stem


def recent_campaigns() -> list[RecentCampaign]:
    return [RecentCampaign(*entry) for entry in json.loads(str(QSettings().value("recent", "[]")))]


def remember(campaign: RecentCampaign) -> None:
    _save([campaign, *(other for other in recent_campaigns() if other != campaign)][:MOST_RECENT])


def forget(campaign: RecentCampaign) -> None:
    _save([other for other in recent_campaigns() if other != campaign])


def _save(campaigns: list[RecentCampaign]) -> None:
    QSettings().setValue("recent", json.dumps(campaigns))
