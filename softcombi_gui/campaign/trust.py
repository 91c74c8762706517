"""The list of a campaign's related sources, with how much its model trusts each."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.jobs import Job
from softcombi_gui.related.plan import RelatedPlan

if TYPE_CHECKING:
    from softcombi_gui.insight.api import Insight

VERDICTS = ((0.6, "trusted"), (0.15, "partly trusted"), (0, "ignored"))  # each from this trust up
NOT_TESTED = "not yet tested"
NOT_USED = "not used"


def with_trust(frame: pd.DataFrame, trust: Mapping[str, float] | None) -> pd.DataFrame:
    """A `source_frame` with each source's trust, as a number and in words. `trust` is None before there is a model."""
    values = [(trust or {}).get(name, math.nan) for name in frame["source"]]
    unknown = NOT_TESTED if trust is None else NOT_USED
    verdicts = [
        next((word for least, word in VERDICTS if value >= least), unknown if rows else NOT_USED)
        for value, rows in zip(values, frame["rows"], strict=True)
    ]
    frame = frame.assign(trust=pd.Series(values, dtype=float), verdict=verdicts)
    return frame[["source", "trust", "verdict", "rows", "responses", "from", "remarks"]]


def trust_texts(frame: pd.DataFrame) -> list[str]:
    """Such as "85%, trusted", for each row of `with_trust`."""
    pairs = zip(frame["trust"], frame["verdict"], strict=True)
    return [verdict if math.isnan(trust) else f"{trust:.0%}, {verdict}" for trust, verdict in pairs]


def weighing(state: CampaignState, insight: "Insight") -> Job[pd.DataFrame]:
    """The sources, with the trust that the campaign's model has in each."""
    if insight.model.spec.kind != "automatic":
        return with_trust(source_frame(state), {})
    if not state.related or (surrogate := (yield from insight.model.surrogate())) is None:
        return with_trust(source_frame(state), None)
    from softcombi_gui.models.related import trust

    return with_trust(source_frame(state), trust(surrogate))


def source_frame(state: CampaignState) -> pd.DataFrame:
    """A row for each source."""
    rows = []
    for name, table in state.related.items():
        plan = RelatedPlan(name, table, state.design)
        responses = [ours for ours in plan.matching.columns.values() if ours in state.design.response_names]
        rows.append((name, plan.table.origin, plan.rows, ", ".join(responses), " ".join(plan.remarks)))
    return pd.DataFrame(rows, columns=["source", "from", "rows", "responses", "remarks"])
