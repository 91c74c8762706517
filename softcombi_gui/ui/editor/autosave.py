"""Edits that have not been applied are kept with the user's settings, so that closing or a crash loses none."""

import json
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QSettings

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign

VERSION = 1


class UnappliedEdits(NamedTuple):
    """The editor's content as it is saved in the user's settings. The fields are stored in this order."""

    base: str  # the XML of the design that they were made on
    items: list[object]  # `Item.as_data`


def has_edits(campaign: "Campaign | None") -> bool:
    return QSettings().contains(_key(campaign))


def save(campaign: "Campaign | None", edits: UnappliedEdits | None) -> None:
    """Save a campaign's edits, or erase them if `edits` is None. No campaign stands for a new design."""
    if edits:
        QSettings().setValue(_key(campaign), json.dumps(edits))
    else:
        QSettings().remove(_key(campaign))


def load(campaign: "Campaign | None") -> UnappliedEdits | None:
    return UnappliedEdits(*json.loads(str(QSettings().value(_key(campaign))))) if has_edits(campaign) else None


def _key(campaign: "Campaign | None") -> str:
    return f"design edits {VERSION}/{campaign.id if campaign else 'new'}"
