"""What matters: the importance of each factor, and its effect curve."""

from dataclasses import replace

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats
from softcombi_gui.charts.axes import Axis, category_positions, nice_ticks
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.marks import Band, Bars, Line, Mark, Points, error_bars
from softcombi_gui.insight.adjustable import AdjustableFactor, AdjustableGroup, adjustables_of
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.effects import effect
from softcombi_gui.insight.formatting import short_list
from softcombi_gui.insight.ingredients import along
from softcombi_gui.insight.views.common import MOST_BARS, NO_MODEL, factor_label, factor_ticks, noise_warning
from softcombi_gui.insight.views.view import TitledTable, View
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.wording import with_unit

TITLE = "What matters"
CURVES = 6
MOST_OPTIONS = 7
BEST = "Best recipe"
AVERAGE = "Average"
CAPTION = (
    "The best recipe with this factor changed, and its 90% interval. In a mixture the other components give way."
    " The average is over recipes like those tried."
)


def effects_view(analysis: Analysis, skip: int = 0) -> Job[View]:
    """With the curves of the most important factors, after the first `skip`."""
    forecast = yield from analysis.forecast()
    if forecast is None:
        return View(TITLE, [NO_MODEL])
    table = yield from analysis.importance()
    reference = yield from analysis.reference()
    adjustables = adjustables_of(analysis.observations.space)
    curves: dict[AdjustableFactor | AdjustableGroup, pd.DataFrame] = {}
    for name in table["factor"][skip : skip + CURVES]:
        yield Progress("Drawing the curves", len(curves), CURVES)
        curves[adjustables[name]] = effect(forecast, reference, adjustables[name])
    table = table.assign(factor=[adjustables[name].label for name in table["factor"]])
    # One scale for all, or the slightest effect would look as steep as the greatest.
    scale = Axis.around(analysis.aim.label, [], *(curve[["low", "high", "average"]] for curve in curves.values()))
    charts = [_importance(analysis, table.dropna().head(MOST_BARS + 4))]
    for adjustable, curve in curves.items():
        if isinstance(adjustable, AdjustableGroup) or adjustable.options:
            charts.append(_options(analysis, adjustable.label, curve, scale))
        else:
            charts.append(_curve(analysis, adjustable, curve, scale, reference))
    caption = "The change from a factor's worst setting to its best, within its usual range."
    return View(
        TITLE, noise_warning(analysis) or [_summary(table)], charts, [TitledTable("Importance", table, caption)]
    )


def _summary(table: pd.DataFrame) -> str:
    parts = []
    for finding, words in (
        ("matters", "Clear effect"),
        ("little effect", "Little effect"),
        ("not varied", "Not varied"),
        ("fixed by the design", "Fixed by the design"),
    ):
        if names := list(table.loc[table["finding"] == finding, "factor"]):
            parts.append(f"{words}: {short_list(names, 6)}.")
    return " ".join(parts) or "The recipe makes a difference, but no single factor can be shown to."


def _importance(analysis: Analysis, table: pd.DataFrame) -> Chart:
    y = category_positions(len(table))
    size = table["importance"].to_numpy()
    clear = (table["finding"] == "matters").to_numpy()
    marks: list[Mark] = [
        Bars(y[clear], 0 * y[clear], size[clear], "predicted", "Clear effect"),
        Bars(y[~clear], 0 * y[~clear], size[~clear], "faint", "Not proven"),
        error_bars(y, table["low"].to_numpy(), table["high"].to_numpy(), "ink", width=1),
    ]
    x = Axis(
        with_unit(f"Change in {analysis.aim.name}", analysis.aim.unit),
        0,
        1.04 * table["high"].to_numpy().max(initial=0) or 1,
    )
    caption = "The change from a factor's worst setting to its best, within its usual range, with its 90% interval."
    return Chart("Importance", caption, x, Axis.categorical(list(table["factor"]), 20), marks, table)


def _curve(
    analysis: Analysis, adjustable: AdjustableFactor, curve: pd.DataFrame, scale: Axis, reference: Floats
) -> Chart:
    observations = analysis.observations
    space = adjustable.space
    column = adjustable.column
    present = curve[curve["value"].notna()]
    absent = curve[curve["value"].isna()]
    x = along(space, column, present["value"].to_numpy())
    value, low, high, average = (present[name].to_numpy() for name in ("predicted", "low", "high", "average"))
    tried = along(space, column, observations.history.recipes[observations.rows, column])
    own = along(space, column, reference[[column]])
    own = own[~np.isnan(own) & adjustable.applies(reference[None]) & bool(len(x))]
    marks: list[Mark] = [
        Band(x, low, high, "predicted"),
        Line(x, average, "faint", AVERAGE, width=1.5, dashed=True),
        Line(x, value, "predicted", BEST),
        # A dot along the foot for each experiment shows where the curve has data behind it.
        Points(
            tried,
            np.full(len(tried), scale.low + 0.025 * (scale.high - scale.low)),
            "measured",
            "",
            observations.rows,
            4,
        ),
        Points(own, np.interp(own, x, value) if len(own) else own, "predicted", size=9),
        *(Line(np.array([0.0, 1.0]), np.full(2, y), "ink", "Left out", 1, dashed=True) for y in absent["predicted"]),
    ]
    axis = Axis(factor_label(space, column), -0.05, 1.07, factor_ticks(space, column))
    return Chart(space.design.factors[column].name, CAPTION, axis, scale, marks, curve)


def _options(analysis: Analysis, name: str, curve: pd.DataFrame, scale: Axis) -> Chart:
    ranked = curve.iloc[np.argsort(-analysis.aim.gain(curve["predicted"].to_numpy()), kind="stable")]
    shown = ranked.head(MOST_OPTIONS)
    y = category_positions(len(shown))
    marks: list[Mark] = [
        Points(shown["average"].to_numpy(), y, "faint", AVERAGE, size=6, hollow=True),
        error_bars(y, shown["low"].to_numpy(), shown["high"].to_numpy(), "predicted"),
        Points(shown["predicted"].to_numpy(), y, "predicted", BEST),
    ]
    title = name if len(shown) == len(curve) else f"{name}: best {len(shown)} of {len(curve)}"
    x = replace(scale, ticks=nice_ticks(scale.low, scale.high, 3))
    return Chart(title, CAPTION, x, Axis.categorical(list(shown["value"].fillna("none")), 18), marks, ranked)
