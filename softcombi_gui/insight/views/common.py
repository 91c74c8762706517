"""Wording and scales that several views share."""

import numpy as np

from softcombi_gui.charts.axes import Ticks, nice_ticks
from softcombi_gui.charts.labels import shortened
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.space import Space
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.drift import MAY_BE_DRIFT
from softcombi_gui.insight.ingredients import along
from softcombi_gui.insight.perturbation import levels
from softcombi_gui.wording import with_unit

NO_OBJECTIVE = "This needs an objective. The design has none, so the campaign maps its responses."
NO_RESULTS = "There are no results yet."
NO_MODEL = "There are too few results for a model."
MOST_BARS = 12


def noise_warning(analysis: Analysis) -> list[str]:
    if analysis.findings.is_pattern:
        return []
    if analysis.findings.generations_differ:
        return [f"{MAY_BE_DRIFT} Until then, take these plots as guesses."]
    return [f"No pattern in {analysis.aim.name} stands out from noise yet, so take these plots as guesses."]


def factor_label(space: Space, column: int) -> str:
    name = space.design.factors[column].name
    return with_unit(shortened(name, 36), "" if space.is_choice[column] else space.design.unit_of(name))


def factor_ticks(space: Space, column: int, longest: int = 20) -> Ticks:
    """The marks of such an axis."""
    factor = space.design.factors[column]
    if isinstance(factor, Choice):
        values = np.arange(len(factor.options), dtype=float)
        names = [shortened(n, longest) for n in factor.option_names]
    else:
        values = levels(space, column, 5)
        values = values[~np.isnan(values)]
        if space.factors["is_log"][column]:
            values = values[values > 0]
            decades = 10.0 ** np.arange(np.ceil(np.log10(values[0])), np.floor(np.log10(values[-1])) + 1)
            values = decades if len(decades) > 1 else values
        elif len(levels(space, column, 7)) > 5:
            values = np.array([value for value, _ in nice_ticks(values[0], values[-1], 4)])
        names = [number_text(round(value, 12)) for value in values]
    return list(zip(along(space, column, values).tolist(), names, strict=True))
