"""Elements: which occur in the best, in what amounts, and in what company."""

import numpy as np
import pandas as pd

from softcombi_gui.charts.axes import Axis, category_positions
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.colours import Role
from softcombi_gui.charts.labels import shortened
from softcombi_gui.charts.marks import Bars, Line, Mark, Points, error_bars
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.elements import elements, pairs, untried
from softcombi_gui.insight.formatting import amount_text, short_list
from softcombi_gui.insight.ingredients import along
from softcombi_gui.insight.views.common import MOST_BARS, NO_RESULTS, noise_warning
from softcombi_gui.insight.views.view import TitledTable, View
from softcombi_gui.wording import counted, with_unit

TITLE = "Elements"
TYPICAL = 70  # an ingredient is typical of the best when this percentage of them holds it


def elements_view(analysis: Analysis) -> View:
    observations = analysis.observations
    if not len(observations):
        return View(TITLE, [NO_RESULTS])
    table = elements(observations, analysis.findings)
    together = pairs(observations, analysis.findings)
    missing = untried(observations)
    varied = table[(table["recipes"] > 0) & (table["% of all"] < 100)]
    weighed = table[table["median in best"].notna()]
    charts = [
        *([_frequencies(_notable(varied), len(observations.best))] if len(varied) else []),
        *([_amounts(analysis, _notable(weighed))] if len(weighed) else []),
        *([_synergies(analysis, _notable(together))] if len(together) else []),
    ]
    tables = [
        TitledTable(
            "Elements",
            table.dropna(axis=1, how="all"),
            "Low, median and high are the quartiles of the amount, where present.",
        ),
        TitledTable("Pairs", together, "Synergy is the gain from having both, beyond what each adds alone."),
        TitledTable("Hardly tried", missing, "What the design allows and the experiments have hardly touched."),
    ]
    findings = noise_warning(analysis) or _findings(analysis, table, together)
    if len(missing):
        findings.append(f"Hardly tried: {short_list(list(missing['what']))}.")
    return View(TITLE, findings, charts, [each for each in tables if len(each.frame)])


def _notable(table: pd.DataFrame) -> pd.DataFrame:
    """As many rows as a plot has room for, in their order: the first ones, and then those with a finding."""
    claims = np.arange(len(table)) - len(table) * ((table["finding"] != "").to_numpy() | (np.arange(len(table)) < 4))
    return table.iloc[np.sort(np.argsort(claims)[:MOST_BARS])]


def _findings(analysis: Analysis, table: pd.DataFrame, together: pd.DataFrame) -> list[str]:
    lines = []
    telling = (table["% of all"] < 100) | (table["finding"] != "")
    typical = table[(table["% of best"] >= TYPICAL) & telling]
    if len(typical):
        typical = typical.sort_values("% of best", ascending=False, kind="stable")
        parts = short_list([_usual_amount(row) for _, row in typical.iterrows()], 6)
        lines.append(f"Typical of the best {counted(len(analysis.observations.best), 'recipe')}: {parts}.")
    verdicts = []
    for word, rows in (("helps", table), ("hurts", table[::-1])):
        if names := list(rows.loc[rows["finding"].str.startswith(word), "element"]):
            verdicts.append(f"{short_list(names)} {word if len(names) == 1 else word[:-1]} on average.")
    for words in ("go well together", "go badly together"):
        if names := [f"{row.first} + {row.second}" for row in together.itertuples() if row.finding == words]:
            verdicts.append(f"{short_list(names, 3)} {words}.")
    return (
        [*lines, " ".join(verdicts)] if verdicts else lines or ["No single element or pair stands out from the noise."]
    )


def _usual_amount(row: pd.Series) -> str:
    if np.isnan(row["median in best"]):
        return str(row["element"])
    ends = dict.fromkeys(amount_text(row[f"{end} in best"]) for end in ("low", "high"))
    return f"{row['element']} {'–'.join(ends)} {row['unit']}".strip()


def _marked(names: pd.Series, findings: pd.Series, longest: int) -> Axis:
    """A finding shows as an arrow beside the name."""
    arrows = [{"helps": " ▲", "hurts": " ▼"}.get(text.partition(";")[0], "") for text in findings]
    return Axis.categorical([shortened(name, longest) + arrow for name, arrow in zip(names, arrows, strict=True)], 99)


def _frequencies(table: pd.DataFrame, best: int) -> Chart:
    y = category_positions(len(table))
    zero = np.zeros(len(table))
    marks = [
        Bars(y + 0.19, zero, table["% of best"].to_numpy(), "measured", f"Best {best}", 0.38),
        Bars(y - 0.19, zero, table["% of all"].to_numpy(), "faint", "All", 0.38),
    ]
    caption = "The share of recipes that hold each. ▲ helps and ▼ hurts, by more than luck would explain."
    most = table[["% of best", "% of all"]].to_numpy().max()
    axes = Axis("% of recipes", -0.03 * most, 1.07 * most), _marked(table["element"], table["finding"], 26)
    return Chart("How often each occurs", caption, *axes, marks, table)


def _amounts(analysis: Analysis, table: pd.DataFrame) -> Chart:
    observations = analysis.observations
    y = category_positions(len(table))
    space = observations.space
    columns = [observations.design.columns[name] for name in table["element"]]
    marks: list[Mark] = []
    groups: list[tuple[str, Role, float]] = [("best", "measured", 0.17), ("all", "faint", -0.17)]
    for group, role, offset in groups:
        amounts = table[[f"{part} in {group}" for part in ("low", "median", "high")]].to_numpy()
        low, median, high = np.array([along(space, c, row) for c, row in zip(columns, amounts, strict=True)]).T
        marks += [
            error_bars(y + offset, low, high, role, width=3),
            Points(median, y + offset, role, group.capitalize()),
        ]
    names = [
        f"{shortened(row.element, 16)}  {amount_text(median)} {row.unit}".strip()
        for row, median in zip(table.itertuples(), table["median in best"], strict=True)
    ]
    caption = (
        "The median and the middle half of the amounts, where present. Each label gives the median among the best."
    )
    x = Axis("Within the allowed range", -0.12, 1.12, [(0, "least"), (0.5, "middle"), (1, "most")])
    return Chart("In what amounts", caption, x, Axis.categorical(names, 32), marks, table)


def _synergies(analysis: Analysis, table: pd.DataFrame) -> Chart:
    y = category_positions(len(table))
    synergy = table["synergy"].to_numpy()
    kinds: list[tuple[str, Role, str]] = [
        ("go well together", "good", "Good"),
        ("go badly together", "bad", "Bad"),
        ("", "faint", "May be luck"),
    ]
    marks: list[Mark] = []
    for finding, role, label in kinds:
        these = (table["finding"] == finding).to_numpy()
        marks.append(Bars(y[these], 0 * y[these], synergy[these], role, label))
    names = Axis.categorical(
        [f"{shortened(row.first, 14)} + {shortened(row.second, 14)}" for row in table.itertuples()], 32
    )
    marks += [
        error_bars(y, table["low"].to_numpy(), table["high"].to_numpy(), "ink", width=1),
        Line(np.zeros(2), np.array([names.low, names.high]), "faint", width=1),
    ]
    caption = "The gain from having both, beyond what each adds alone. The largest of many pairs are large by luck too."
    x = Axis.around(with_unit("Synergy", analysis.aim.unit), table["low"], table["high"], 0)
    return Chart("Pairs", caption, x, names, marks, table)
