"""A campaign's report: its analyses, with how each generation was proposed."""

from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from softcombi_gui import __version__
from softcombi_gui.campaign.methods import methods_paragraph
from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.campaign.trust import trust_texts, weighing
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.insight.views.view import TitledTable, View
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.sheets.formats.files import replace_file
from softcombi_gui.wording import listed

if TYPE_CHECKING:
    from softcombi_gui.insight.api import Insight
    from softcombi_gui.insight.report.contents import Report


def compiling(name: str, state: CampaignState, insight: "Insight") -> "Job[Report]":
    from softcombi_gui.insight.report.contents import compile_report

    history = insight.history
    counts = {each.capitalize(): int((history.states == each).sum()) for each in ("measured", "failed", "pending")}
    facts = {"Design": history.design.name, "Date": date.today().isoformat(), "Generations": history.last_generation}
    shown = {
        fact: f"{value:,}" if isinstance(value, int) else str(value)
        for fact, value in (facts | counts).items()
        if value
    }
    sources = yield from weighing(state, insight)
    return (yield from compile_report(insight, name, shown, _method(state, sources)))


def writing_html(compiled: "Job[Report]", out: Path) -> Job[None]:
    """Check the destination, then run the job and write its report."""
    from softcombi_gui.insight.report.pages import screen_html

    # The ending also keeps a slip of the hand from replacing a campaign or a sheet.
    if out.suffix.lower() not in (".html", ".htm"):
        remedy = "End its name in .html. For a PDF, use Save report in the window, or print the page from a browser."
        raise SoftCombiError("A report is a web page.", remedy, str(out))
    if not out.parent.is_dir():
        raise SoftCombiError("Its folder does not exist.", "Create it, or choose another.", str(out))
    report = yield from compiled
    yield Progress("Writing the report")
    replace_file(out, screen_html(report).encode("utf-8"))


def _method(state: CampaignState, sources: pd.DataFrame) -> View:
    rows = []
    before: dict[str, Any] = {}
    for generation in state.proposals:
        asked = {
            name: value for name, value in generation.request.items() if name not in ("size", "strategy", "settings")
        }
        settings = dict(_flat({name: value for name, value in asked.items() if value} | dict(generation.settings)))
        text = ", ".join(f"{name} {value}" for name, value in settings.items())
        strategy = generation.request["strategy"]
        model = ModelSpec.model_validate(generation.model)
        day = generation.time[:10]
        size = len(generation.ids)
        rows.append(
            (generation.number, day, size, strategy, str(model), "as before" if settings == before and text else text)
        )
        before = settings
    table = pd.DataFrame(rows, columns=["generation", "date", "size", "strategy", "model", "settings"])
    lines = [
        f"SoftCombi {__version__}, with seed {state.seed}. The same seed and results give the same proposals.",
        f"The model behind the estimates in this report: {ModelSpec.model_validate(state.model)}. "
        "All intervals are 90% intervals.",
        "Findings on elements, pairs and factors are tested against noise, allowing for how many were looked at.",
    ]
    if state.example:
        lines.append(f"This campaign began as the example '{state.example}', so its results may be from a virtual lab.")
    lines.append(f"For a paper: {methods_paragraph(state)}")
    tables = [TitledTable("Proposals", table)] if rows else []
    if names := [f"'{name}'" for name in sources["source"]]:
        lines.append(f"Related work, of which no row counts as a result here: {listed(names, len(names))}.")
        tables.append(TitledTable("Related work", sources.assign(trust=trust_texts(sources)).drop(columns="verdict")))
    return View("Method", lines, [], tables)


def _flat(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        elif value is not None:
            yield f"{prefix}{name}", value
