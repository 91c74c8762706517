"""Edits that have not been applied are kept with the user's settings, so that closing or a crash loses none."""

import json
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QSettings

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign

VERSION = 1


class Edits(NamedTuple):
    base: str  # the XML of the design that they were made on
    items: list[object]  # `Item.as_data`


def has_edits(campaign: "Campaign | None") -> bool:
    return QSettings().contains(_key(campaign))


def keep(campaign: "Campaign | None", edits: Edits | None) -> None:
    if edits:
        QSettings().setValue(_key(campaign), json.dumps(edits))
    else:
        QSettings().remove(_key(campaign))


def kept(campaign: "Campaign | None") -> Edits | None:
    return Edits(*json.loads(str(QSettings().value(_key(campaign))))) if has_edits(campaign) else None


def _key(campaign: "Campaign | None") -> str:
    return f"design edits {VERSION}/{campaign.id if campaign else 'new'}"
