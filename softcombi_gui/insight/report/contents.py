"""What goes into a report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from softcombi_gui.design.nodes.factors import Choice, Element, Option
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.space import Space
from softcombi_gui.design.tree import Design
from softcombi_gui.design.xml import to_xml
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.outlook import Outlook
from softcombi_gui.insight.views.anova import anova_view
from softcombi_gui.insight.views.best import best_view
from softcombi_gui.insight.views.checks import outliers_view, reasons_view
from softcombi_gui.insight.views.curves import curve_chart
from softcombi_gui.insight.views.effects import effects_view
from softcombi_gui.insight.views.elements import elements_view
from softcombi_gui.insight.views.maps import maps_view, usual_factors
from softcombi_gui.insight.views.progress import progress_view
from softcombi_gui.insight.views.tradeoffs import trade_offs_view
from softcombi_gui.insight.views.view import TitledTable, View
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.features import may_be_absent
from softcombi_gui.wording import listed


@dataclass(frozen=True, eq=False)
class Report:
    """The contents of a report, before they are laid out as HTML or PDF."""

    title: str
    facts: Mapping[str, str]  # under the title
    outlook: Outlook
    headlines: Sequence[str]
    views: Sequence[View]
    design_file: str


def compile_report(insight: Insight, title: str, facts: Mapping[str, str], method: View) -> Job[Report]:
    """All the views that have something to show, then the design and the method."""
    design = insight.history.design
    main = insight.analysis()
    outlook = yield from insight.advice()
    best = yield from best_view(main)
    elements = elements_view(main)
    effects = yield from effects_view(main)
    progress = progress_view(main)
    # The list of all results is long, so it goes to the end.
    views = [replace(progress, tables=progress.tables[:1]), best, elements, effects]
    views.append((yield from maps_view(main, *(yield from usual_factors(main)))))
    views.append(trade_offs_view(main))
    for name in design.objective_names if len(design.objectives) > 1 else []:
        yield Progress(f"Analysing {name}")
        for view in (progress_view(insight.analysis(name)), (yield from effects_view(insight.analysis(name)))):
            views.append(replace(view, title=f"{view.title}: {name}", tables=view.tables[:1]))
    for name in design.response_names:
        view = anova_view(insight.analysis(name))
        views.append(replace(view, title=f"{view.title}: {name}") if len(design.responses) > 1 else view)
    curves = [curve_chart(insight.history, one.name) for one in design.responses if insight.history.curves(one.name)]
    views.append(View("Curves", [], curves))
    views += [(yield from outliers_view(insight)), reasons_view(insight)]
    shown = [view for view in views if view.charts or view.tables]
    headlines = list(dict.fromkeys(view.findings[0] for view in (best, elements, effects) if view in shown))
    results = [View("All results", [], [], progress.tables[1:])] if progress.tables else []
    return Report(title, facts, outlook, headlines, [*shown, _design(insight), method, *results], to_xml(design))


def _design(insight: Insight) -> View:
    design = insight.history.design
    lines = [] if design.objectives else ["There is no objective: the campaign maps its responses."]
    for name, objective in zip(design.objective_names, design.objectives, strict=True):
        formula = "" if objective.parsed.bare_name == name else f" = {objective.formula}"
        weight = f", with weight {objective.weight:f}" if objective.weight else ""
        lines.append(f"Objective: {name}{formula}; {insight.aims[name].direction}{weight}.")
    for limit in design.limits:
        ends = [
            f"at {word} {text}" for word, end in (("least", "min"), ("most", "max")) if (text := limit.end_text(end))
        ]
        lines.append(f"Limit: {limit.response} {' and '.join(ends)} {design.unit_of(limit.response)}".strip() + ".")
    factors = pd.DataFrame(
        {
            "factor": list(design.columns),
            "part of": [design.parents[name].name for name in design.columns],
            "values": [_values(insight.space, column) for column in range(insight.space.width)],
            "unit": [design.unit_of(name) for name in design.columns],
        }
    )
    tables = [TitledTable("Factors", factors, "The design file at the end has the rules.")]
    for hunch in ("promising", "unlikely"):
        if names := [name for name, one in _elements_and_options(design) if one.hunch == hunch]:
            lines.append(f"Thought {hunch}, as a hunch that results can overrule: {listed(names, len(names))}.")
    if molecules := [(name, one.smiles) for name, one in _elements_and_options(design) if one.smiles]:
        tables.append(TitledTable("Structures", pd.DataFrame(molecules, columns=["name", "SMILES"])))
    return View("Design", lines, [], tables)


def _elements_and_options(design: Design) -> Iterator[tuple[str, Element | Option]]:
    """Each under a name that tells it from the options of other choices."""
    for factor in design.factors:
        if isinstance(factor, Choice):
            yield from ((f"{option.name} ({factor.name})", option) for option in factor.options)
        else:
            yield factor.name, factor


def _values(space: Space, column: int) -> str:
    factor = space.design.factors[column]
    record = space.factors[column]
    if isinstance(factor, Choice):
        text = ", ".join(factor.option_names)
    elif factor.levels:
        text = ", ".join(f"{level:f}" for level in factor.levels)
    else:
        text = f"{number_text(space.low[column])} to {number_text(space.high[column])}"
        step = f" in steps of {number_text(record['step'] / record['scale'])}" if record["step"] else " on a log scale"
        text += ", as the balance" if factor.balance else step
    return f"none, or {text}" if may_be_absent(space)[column] else text
