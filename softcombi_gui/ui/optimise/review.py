"""A proposal as a table to look over before it is accepted."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Flags
from softcombi_gui.campaign.proposing import Draft
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.places import place_columns
from softcombi_gui.jobs import Job
from softcombi_gui.ui.kit.tables import decimals_for
from softcombi_gui.wording import with_unit

KEPT = "Kept"
PLACE = "Place"
RECIPE = "Recipe"
TESTED_AT = "Tested at"


@dataclass(frozen=True, eq=False)
class ProposalReview:
    """A draft generation, with its table for display and the decimals of that table's columns, by header."""

    draft: Draft
    table: pd.DataFrame
    decimals: dict[str, int]


def reviewing(drafting: Job[Draft]) -> Job[ProposalReview]:
    """The review of the draft that a job gives."""
    return review_of((yield from drafting))


def review_of(draft: Draft) -> ProposalReview:
    """A draft's places, recipes, predictions and reasons as a table."""
    rows = draft.history
    design = draft.history.design
    columns: list[tuple[str, Any]] = [("Id", rows.ids)]
    if draft.kept:
        columns.append((KEPT, ["kept" if place in draft.kept else "" for place in draft.proposal.places]))
    if where := place_columns(rows):
        cells = zip(*where.values(), strict=True)
        columns.append((PLACE, [" · ".join(map(str, place)) for place in cells]))
    columns += _recipes(rows)
    shown = dict.fromkeys(
        [*(design.objective_names or design.response_names), *(limit.response for limit in design.limits)]
    )
    decimals = {}
    for name in (name for name in shown if name in rows.predictions and name not in design.known_names):
        value, low, high = rows.predictions[name]
        header = with_unit(f"Predicted {name}", design.unit_of(name))
        places = decimals_for(np.fmin(high - low, np.abs(value) / 10), digits=2)
        if places is not None:
            decimals[header] = places
        number_format = ".3g" if places is None else f".{places}f"
        intervals = [
            "" if np.isnan(start) else f"{start:{number_format}} to {end:{number_format}}"
            for start, end in zip(low, high, strict=True)
        ]
        columns += [(header, value), ("90% interval", intervals)]
    columns += [(with_unit(name, design.unit_of(name)), rows.outcomes[name]) for name in design.known_names]
    columns.append(("Why this recipe", [rows.reasons[name] for name in rows.ids]))
    table = pd.concat([pd.Series(values, name=header) for header, values in columns], axis=1)
    return ProposalReview(draft, table, decimals)


def _recipes(rows: History) -> list[tuple[str, Any]]:
    """Test conditions stand apart, since they may be all that tells one row from the next."""
    design = rows.design
    in_sample = np.isin(np.arange(len(design.factors)), design.sample_columns)

    def written(part: Flags) -> list[str]:
        return [recipe_text(design, recipe) for recipe in np.where(part, rows.recipes, np.nan)]

    if in_sample.all():
        return [(RECIPE, written(in_sample))]
    samples = [] if design.reactors else [("Sample", rows.samples)]  # the place tells, and the predictions need room
    return [*samples, (RECIPE, written(in_sample)), (TESTED_AT, written(~in_sample))]
