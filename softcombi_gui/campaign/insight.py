"""A campaign's analyses, kept until it changes."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from softcombi_gui.insight.api import Insight

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign

_latest: "WeakKeyDictionary[Campaign, Insight]" = WeakKeyDictionary()


def insight_of(campaign: "Campaign") -> Insight:
    """The same object, with all that it has worked out, until the campaign changes."""
    history = campaign.history()
    spec = campaign.model
    known = _latest.get(campaign)
    if known is None or known.history is not history or known.model.spec != spec:
        known = _latest[campaign] = Insight(history, spec, campaign.seed % 2**31)
    return known
