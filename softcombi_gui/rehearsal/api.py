"""Rehearsing: comparing strategies and generation sizes before any lab time is spent."""

from collections.abc import Callable
from os import PathLike, fspath
from typing import Any, TypeAlias

import pandas as pd

from softcombi_gui.campaign.api import Campaign
from softcombi_gui.design.files import read_design
from softcombi_gui.design.tree import Design
from softcombi_gui.design.xml import from_xml
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import Job, Progress, drain
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import can_learn
from softcombi_gui.rehearsal.campaigns import playing_campaigns
from softcombi_gui.rehearsal.examples import EXAMPLES, design_file
from softcombi_gui.rehearsal.labs import Lab, lab_for
from softcombi_gui.rehearsal.settings import RehearsalSettings, usual_size
from softcombi_gui.rehearsal.stand_ins import invented_lab, model_lab, table_lab
from softcombi_gui.rehearsal.standings import Standings
from softcombi_gui.settings import keywords, validated
from softcombi_gui.sheets.importing.planning import earlier_data

Subject: TypeAlias = str | PathLike[str] | Design | Campaign | Lab
Table: TypeAlias = str | PathLike[str] | pd.DataFrame | None


@keywords(RehearsalSettings)
def rehearse(
    subject: Subject, table: Table = None, *, watch: Callable[[Progress], object] | None = None, **settings: Any
) -> Standings:
    """Play many whole campaigns on an example (by name), a design, a campaign or a `Lab`.

    The lab is the `table` of measurements if there is one; else an example's own lab, a campaign's model, or a
    made-up landscape.
    """
    return drain(rehearsing(subject, table, **settings), watch)


@keywords(RehearsalSettings)
def rehearsing(subject: Subject, table: Table = None, **settings: Any) -> Job[Standings]:
    """`rehearse` as a job."""
    found = _opened(subject) if isinstance(subject, str | PathLike) else subject
    design = found if isinstance(found, Design) else found.design
    design.require_objective("A rehearsal")
    example = found.example if isinstance(found, Campaign) else _example_of(design)
    history, spec = (found.history(), found.model) if isinstance(found, Campaign) else (None, ModelSpec())
    lists = {name: [value] for name in ("sizes", "strategies") if isinstance(value := settings.get(name), int | str)}
    contest = validated(
        RehearsalSettings, {"sizes": [usual_size(history, example)], **settings, **lists}, "A rehearsal"
    )
    has_model = history is not None and can_learn(history)
    kind = contest.lab or ("example" if example else "model" if has_model else "made-up")
    if table is not None:
        yield Progress("Reading the table")
        lab = table_lab(earlier_data(design, table))
    elif isinstance(found, Lab):
        lab = found
    elif kind == "made-up":
        lab = invented_lab(design, contest.seed)
    elif kind == "model" and history is not None:
        lab = yield from model_lab(history, spec, contest.seed)
    elif kind == "example" and example:
        lab = lab_for(example, design)
    else:
        raise SoftCombiError(f"This design has no {kind} to stand in for the lab.", "Give a table, or choose no lab.")
    return (yield from playing_campaigns(lab, contest, spec))


def _opened(subject: str | PathLike[str]) -> Design | Campaign:
    word = fspath(subject)
    if word.lower().endswith(".softcombi") or "://" in word:
        return Campaign.open(word)
    return read_design(design_file(word)[0])


def _example_of(design: Design) -> str | None:
    return next((name for name, each in EXAMPLES.items() if from_xml(each.design_path.read_bytes()) == design), None)
