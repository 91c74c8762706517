"""Testing every sample at each value of a condition. A strategy chooses the samples, and the tests follow."""

from dataclasses import replace

import numpy as np

from softcombi_gui.design.reactor import Series, series_of
from softcombi_gui.design.rules import keeps_rules
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.strategies.request import Proposal
from softcombi_gui.strategies.steering.holds import Hold
from softcombi_gui.wording import counted


def held_series(design: Design, holds: list[Hold]) -> Series | None:
    """The design's series, with only the values that the holds allow."""
    series = series_of(design)
    for hold in holds:
        if series and design.columns.get(hold.name) == series.column:
            tests = series.expanded(np.zeros((1, len(design.factors))))
            series = Series(series.column, series.values[hold.allows(design, tests)])
            if not len(series.values):
                raise SoftCombiError(f"No recipe of the design has {hold}.", "Loosen the hold, or revise the design.")
    return series


def count_places(design: Design, series: Series | None, experiments: int) -> int:
    """How many samples make so many experiments."""
    if not series:
        return experiments
    length = len(series.values)
    if experiments % length:
        name = design.factors[series.column].name
        cause = f"Every catalyst is tested at {length} values of {name}, so there cannot be {experiments} experiments."
        raise SoftCombiError(cause, f"For {counted(experiments, 'catalyst')}, ask for {experiments * length}.")
    return experiments // length


def in_series(design: Design, series: Series, proposal: Proposal) -> Proposal:
    """Each recipe at each value, in run order: the reactor is loaded, and goes through the series. No predictions."""
    count = len(proposal.recipes)
    tests = series.expanded(proposal.recipes)
    places = np.tile(np.arange(count), len(series.values))
    order = np.argsort(places // design.reactors[0].capacity, kind="stable")
    order = order[keeps_rules(design, tests[order])]
    skipped = len(tests) - len(order)
    remarks = [f"The plan skips {counted(skipped, 'test')} that the rules forbid."] if skipped else []
    return replace(
        proposal,
        recipes=tests[order],
        predictions={},
        reasons=[proposal.reasons[place] for place in places[order]],
        places=places[order].tolist(),
        remarks=(*proposal.remarks, *remarks),
    )
