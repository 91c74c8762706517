"""The candidates of a request: the rows of its list that the design and the holds allow."""

import numpy as np

from softcombi_gui.design.cost import is_affordable
from softcombi_gui.design.off_steps import faults
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.importing.candidates import ListedRecipes, read_candidates
from softcombi_gui.strategies.request import Request
from softcombi_gui.strategies.series import held_series
from softcombi_gui.strategies.steering.holds import read_holds
from softcombi_gui.wording import counted, listed


def allowed_candidates(design: Design, request: Request) -> ListedRecipes:
    """A factor that is held at one value needs no column, and nor does that of a series."""
    holds = read_holds(design, request.hold)
    series = held_series(design, holds)
    values: dict[str, object] = {}
    for hold in holds:
        allowed = {*hold.options, *(end for ends in hold.ranges for end in ends)}
        if len(allowed) == 1 and hold.name in design.columns:
            values[hold.name] = allowed.pop()
    if series:
        factor = design.factors[series.column]
        values[factor.name] = factor.option_names[0] if factor.tag == "choice" else series.values[0]
    recipes, rows, samples, remarks = read_candidates(design, request.candidates, values)
    origins = np.arange(len(recipes))
    if series:
        recipes = series.expanded(recipes)
        origins = np.tile(origins, len(series.values))
    kept = np.ones(len(recipes), bool)
    found = [*faults(design, recipes), ("the cost is beyond its limit", ~is_affordable(design, recipes))]
    misses = [(fault, flags) for fault, flags in found if flags.any()]
    for _, flags in misses:
        kept &= ~flags
    is_lost = ~np.isin(origins, origins[kept])
    if is_lost.any():
        why = [
            f"{fault} (first in row {rows[origins[flags & is_lost][0]]})"
            for fault, flags in misses
            if (flags & is_lost).any()
        ]
        count = counted(len(np.unique(origins[is_lost])), "row")
        remarks.append(f"The design does not allow {count} of the list: {listed(why, most=4)}.")
    for hold in holds:
        kept &= hold.allows(design, recipes)
    if not kept.any():
        cause = f"The list has no recipe that the design{' and the holds allow' if holds else ' allows'}."
        raise SoftCombiError(" ".join([cause, *remarks]), "Correct the list, or widen what is allowed.")
    return ListedRecipes(recipes[kept], rows[origins[kept]], samples[origins[kept]], remarks)
