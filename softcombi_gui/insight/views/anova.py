"""The classical analysis: the equation, its tables, and the plots that check it."""

import numpy as np
import pandas as pd

from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.colours import CATEGORICAL
from softcombi_gui.charts.labels import shortened
from softcombi_gui.charts.marks import Line, Mark, Points, Text, dot_size
from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.reactor import shared_columns
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.anova.plots import (
    SIGNIFICANT,
    half_normal,
    marginal_mean,
    settings_of,
    strongest_interactions,
    suits_lenth,
)
from softcombi_gui.insight.anova.polynomial import Effect, Polynomial
from softcombi_gui.insight.formatting import short_list
from softcombi_gui.insight.ingredients import along
from softcombi_gui.insight.views.common import factor_label, factor_ticks
from softcombi_gui.insight.views.view import TitledTable, View
from softcombi_gui.models.terms import Terms, Variable
from softcombi_gui.wording import counted

TITLE = "Analysis of variance"
TERM_WORDS: dict[Terms, str] = {"main": "Main effects", "interactions": "Interactions", "quadratic": "Quadratic"}
MOST_LABELS = 11  # that fit above each other


@single_threaded_blas()
def anova_view(analysis: Analysis, terms: Terms | None = None, blocks: str | None = None, brief: bool = False) -> View:
    """A `brief` view has the start of a long equation, and one interaction plot in place of two."""
    try:
        fit = analysis.polynomial(terms, blocks)
    except SoftCombiError as error:
        return View(TITLE, [str(error)])
    charts = [*_half_normal_chart(fit), _residual_chart(fit)]
    charts += [_interaction_chart(fit, effect) for effect in strongest_interactions(fit)[: 1 if brief else 2]]
    return View(TITLE, [fit.equation(10 if brief else None), *anova_findings(fit)], charts, anova_tables(fit))


def anova_tables(fit: Polynomial) -> list[TitledTable]:
    coding = [(one.name, one.coding) for one in fit.model_matrix.variables]
    return [
        TitledTable("ANOVA", fit.anova(), "Each term's sum of squares is what it adds to all the others (type III)."),
        TitledTable("Coefficients", fit.coefficients(), "In coded units. Low and high are the ends of a 90% interval."),
        TitledTable("Fit", fit.statistics(), "Predicted R² is for each result when it is left out."),
        TitledTable("Coding", pd.DataFrame(coding, columns=["factor", "coded as"]), "The units of the equation."),
    ]


def anova_findings(fit: Polynomial) -> list[str]:
    """How well the equation fits, which terms count, and what the results cannot say."""
    statistics = fit.statistics().iloc[0]
    shares = [
        f"{name} {statistics[name]:.3f}" for name in statistics.index if "R²" in name and pd.notna(statistics[name])
    ]
    summary = f"{TERM_WORDS[fit.terms]}, in coded units, from {counted(len(fit.values), 'result')}"
    lines = [" ".join([f"{summary}: {', '.join(shares) or 'all are the same'}.", *_verdicts(fit)])]
    if lost := fit.inseparable:
        lines.append(f"These results cannot separate {short_list(lost)} from other terms. The table's notes say which.")
    if fit.strata:
        groups = " and ".join(f"the {plots.max() + 1} groups that shared {name}" for name, plots in fit.strata.items())
        lines.append(f"A split-plot analysis: the error allows for {groups}.")
    elif shared_columns(fit.observations.design):
        lines.append("The design shares values, but these results form no groups to compare, so each counts alone.")
    return lines


def _verdicts(fit: Polynomial) -> list[str]:
    if not fit.model.residual_dof:
        remedy = "judge the effects by the half-normal plot" if suits_lenth(fit) else "fit fewer terms, or add results"
        return [f"No degrees of freedom are left for the error, so {remedy}."]
    if fit.model.is_exact:
        return ["The equation fits exactly, so there is no error to test against."]
    clear = sorted((one for one in fit.sources if one.test.p < SIGNIFICANT), key=lambda one: one.test.p)
    verdicts = [f"Significant at {SIGNIFICANT:.0%}: {short_list([one.name for one in clear], 6) or 'no term'}."]
    if untested := [one.name for one in fit.sources if one.dof and np.isnan(one.test.p)]:
        verdicts.append(f"There are too few groups, or too few results in each, to test {short_list(untested)}.")
    for lack in (one for one in fit.errors if not np.isnan(one.test.p)):
        verdict = "The equation misses something: lack" if lack.test.p < SIGNIFICANT else "No significant lack"
        verdicts.append(f"{verdict} of fit (p = {lack.test.p:.2g}).")
    return verdicts


def _half_normal_chart(fit: Polynomial) -> list[Chart]:
    table, error = half_normal(fit)
    if not len(table):
        return []
    x = table["effect"].to_numpy()
    y = table["quantile"].to_numpy()
    clear = (table["p"] < SIGNIFICANT).to_numpy()
    across = Axis.around("Size of the standardised effect", x, [0])
    up = Axis.around("Half-normal quantile", y, [0])
    ends = np.array([0, min(up.high, across.high / error)]) if error > 0 else np.empty(0)
    marks: list[Mark] = [
        Line(ends * error, ends, "faint", width=1, dashed=True),
        Points(x[~clear], y[~clear], "faint"),
        Points(x[clear], y[clear], "measured", size=9),
    ]
    last = np.inf
    for place in np.flatnonzero(clear)[::-1]:
        if last - y[place] < up.high / MOST_LABELS:
            continue
        last = y[place]
        is_right = x[place] > across.high / 2
        gap = across.high * (-0.03 if is_right else 0.03)
        marks.append(Text(x[place] + gap, y[place], shortened(table["term"][place], 28), float(is_right)))
    caption = "Effects that are only noise lie along the dashed line. Those in blue are significant at 5%."
    return [Chart("Half-normal plot", caption, across, up, marks, table)]


def _residual_chart(fit: Polynomial) -> Chart:
    table = fit.residuals()
    x = table["fitted"].to_numpy()
    y = np.zeros(len(x)) if fit.model.is_exact else table["residual"].to_numpy()
    across = Axis.around(f"Fitted {fit.observations.aim.label}", x)
    marks: list[Mark] = [
        Line(np.array([across.low, across.high]), np.zeros(2), "faint", width=1, dashed=True),
        Points(x, y, "measured", rows=fit.observations.rows, size=dot_size(len(x))),
    ]
    caption = "Measured minus fitted. A curve or a funnel means that the equation does not suit the results."
    return Chart("Residuals", caption, across, Axis.around("Residual", y, -y), marks, table)


def _interaction_chart(fit: Polynomial, effect: Effect) -> Chart:
    space = fit.observations.space
    # An amount makes the better axis, and options the better lines.
    first, second = sorted(effect.variables, key=lambda one: one.kind in ("choice", "presence"))
    settings = settings_of(fit, first, 9)
    names = [_setting_text(fit, first, value) for value in settings]
    if first.kind in ("choice", "presence"):
        x = np.arange(len(settings), dtype=float)
        ticks = list(zip(x.tolist(), names, strict=True))
    else:
        x = along(space, first.column, settings)
        ticks = list(factor_ticks(space, first.column))
    marks: list[Mark] = []
    data = pd.DataFrame({first.name: names})
    for role, level in zip(CATEGORICAL, settings_of(fit, second, 2), strict=False):
        label = f"{shortened(second.name, 20)}: {_setting_text(fit, second, level)}"
        data[label] = [marginal_mean(fit, {first: value, second: level}) for value in settings]
        marks.append(Line(x, data[label].to_numpy(), role, label))
    span = Axis.around("", x)
    inside = [tick for tick in ticks if span.low <= tick[0] <= span.high]
    across = Axis(factor_label(space, first.column), span.low, span.high, inside)
    up = Axis.around(f"Fitted {fit.observations.aim.label}", data.iloc[:, 1:])
    caption = "The equation, averaged over the other factors as run. Lines that are not parallel show an interaction."
    return Chart(shortened(effect.name, 44), caption, across, up, marks, data)


def _setting_text(fit: Polynomial, variable: Variable, value: float) -> str:
    factor = fit.observations.design.factors[variable.column]
    if np.isnan(value):
        return "absent"
    return shortened(factor.option_names[int(value)], 20) if isinstance(factor, Choice) else number_text(value)
