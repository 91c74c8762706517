"""What goes into a report."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from softcombi_gui.charts.chart import Chart
from softcombi_gui.design.nodes.factors import Choice, Element, Option
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.space import Space
from softcombi_gui.design.tree import Design
from softcombi_gui.design.xml import to_xml
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.outlook import Outlook
from softcombi_gui.insight.robustness import tolerances_of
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
from softcombi_gui.insight.views.window import window_factors, window_view
from softcombi_gui.jobs import Job, Progress, drain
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


@dataclass(frozen=True)
class Section:
    """A view of the report, which is worked out only when it is asked for."""

    work: Callable[[], View | Job[View]]
    needs_model: bool = False
    about: str = ""  # the objective or response that its title names
    most_tables: int | None = None
    is_headline: bool = False

    def view(self) -> Job[View]:
        if self.about:
            yield Progress(f"Analysing {self.about}")
        started = self.work()
        view = started if isinstance(started, View) else (yield from started)
        title = f"{view.title}: {self.about}" if self.about else view.title
        return replace(view, title=title, tables=view.tables[: self.most_tables])


def compile_report(insight: Insight, title: str, facts: Mapping[str, str], method: View) -> Job[Report]:
    """All the views that have something to show, then the design and the method."""
    outlook = yield from insight.advice()
    shown = []
    headlines: list[str] = []
    for section in sections(insight):
        view = yield from section.view()
        if view.charts or view.tables:
            shown.append(view)
            headlines += view.findings[:1] if section.is_headline else []
    # The list of all results is long, so it goes to the end.
    tables = progress_view(insight.analysis()).tables
    results = [View("All results", [], [], tables[1:])] if tables else []
    views = [*shown, _design(insight), method, *results]
    return Report(title, facts, outlook, list(dict.fromkeys(headlines)), views, to_xml(insight.history.design))


def report_plots(insight: Insight) -> Iterator[tuple[str, Chart]]:
    """Each plot under a title of its own, worked out as it is reached. Those that need no model come first."""
    titles = set()
    for section in sorted(sections(insight), key=lambda section: section.needs_model):
        view = drain(section.view())
        for chart in view.charts:
            title = f"{chart.title} ({view.title})" if chart.title in titles else chart.title
            titles.add(title)
            yield title, chart


def sections(insight: Insight) -> Iterator[Section]:
    design = insight.history.design
    main = insight.analysis()
    yield Section(partial(progress_view, main), most_tables=1)
    yield Section(partial(best_view, main), needs_model=True, is_headline=True)
    yield Section(partial(elements_view, main), is_headline=True)
    yield Section(partial(effects_view, main), needs_model=True, is_headline=True)
    yield Section(partial(_maps, main), needs_model=True)
    yield Section(partial(trade_offs_view, main))
    if design.limits or tolerances_of(design).any():
        yield Section(partial(_window, main), needs_model=True)
    for name in design.objective_names if len(design.objectives) > 1 else []:
        yield Section(partial(progress_view, insight.analysis(name)), about=name, most_tables=1)
        yield Section(partial(effects_view, insight.analysis(name)), needs_model=True, about=name, most_tables=1)
    for name in design.response_names:
        yield Section(partial(anova_view, insight.analysis(name)), about=name if len(design.responses) > 1 else "")
    yield Section(partial(_curves, insight.history))
    yield Section(partial(outliers_view, insight), needs_model=True)
    yield Section(partial(reasons_view, insight))


def _maps(analysis: Analysis) -> Job[View]:
    return (yield from maps_view(analysis, *(yield from usual_factors(analysis))))


def _window(analysis: Analysis) -> Job[View]:
    return (yield from window_view(analysis, (yield from window_factors(analysis))))


def _curves(history: History) -> View:
    names = filter(history.curves, history.design.response_names)
    return View("Curves", [], [curve_chart(history, name) for name in names])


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
