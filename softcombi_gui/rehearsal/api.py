"""Rehearsing: comparing strategies and generation sizes before any lab time is spent."""

from collections.abc import Callable
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from softcombi_gui.campaign.api import Campaign
from softcombi_gui.campaign.settings import validated
from softcombi_gui.design.files import read_design
from softcombi_gui.design.tree import Design
from softcombi_gui.design.xml import from_xml
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.jobs import Job, Progress, drain
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import can_learn
from softcombi_gui.rehearsal.contest import Contest, contesting
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.rehearsal.labs import Lab, lab_for
from softcombi_gui.rehearsal.stand_ins import invented_lab, model_lab, table_lab
from softcombi_gui.rehearsal.standings import Standings
from softcombi_gui.sheets.planning import earlier_data

Subject: TypeAlias = str | PathLike[str] | Design | Campaign | Lab
Table: TypeAlias = str | PathLike[str] | pd.DataFrame | None


def rehearse(
    subject: Subject, table: Table = None, *, watch: Callable[[Progress], object] | None = None, **settings: Any
) -> Standings:
    """Play many whole campaigns on an example (by name), a design, a campaign or a `Lab`.

    The lab is the `table` of measurements if there is one; else a campaign's model, an example's own lab, or a
    made-up landscape. Settings: `strategies`, `sizes`, `experiments`, `campaigns`, `seed` and `jobs`.
    """
    return drain(rehearsing(subject, table, **settings), watch)


def rehearsing(subject: Subject, table: Table = None, **settings: Any) -> Job[Standings]:
    """`rehearse` as a job."""
    found = _opened(subject) if isinstance(subject, str | PathLike) else subject
    design = found if isinstance(found, Design) else found.design
    example = found.example if isinstance(found, Campaign) else _example_of(design)
    lists = {name: [value] for name in ("sizes", "strategies") if isinstance(value := settings.get(name), int | str)}
    contest = validated(Contest, {"sizes": [usual_size(found, example)], **settings, **lists}, "A rehearsal")
    spec = found.model if isinstance(found, Campaign) else ModelSpec()
    if table is not None:
        yield Progress("Reading the table")
        lab = table_lab(earlier_data(design, table))
    elif isinstance(found, Lab):
        lab = found
    elif isinstance(found, Campaign) and can_learn(found.history()):
        lab = yield from model_lab(found.history(), spec, contest.seed)
    else:
        lab = lab_for(example, design) if example else invented_lab(design, contest.seed)
    return (yield from contesting(lab, contest, spec))


def usual_size(subject: Design | Campaign | Lab, example: str | None) -> int:
    """That of a campaign's last generation, or one that suits an example."""
    if isinstance(subject, Campaign) and (generations := subject.generations()):
        return len(generations[-1].ids) or 1
    return EXAMPLES[example].size if example in EXAMPLES else Contest().sizes[0]


def _opened(subject: str | PathLike[str]) -> Design | Campaign:
    word = fspath(subject)
    if word.lower() in EXAMPLES and not Path(word).is_file():
        return read_design(EXAMPLES[word.lower()].design_path)
    if word.lower().endswith(".softcombi") or "://" in word:
        return Campaign.open(word)
    if not Path(word).suffix and not Path(word).is_file():
        raise SoftCombiError(f"There is no example or file '{word}'.", suggest(word, EXAMPLES))
    return read_design(word)


def _example_of(design: Design) -> str | None:
    return next((name for name, each in EXAMPLES.items() if from_xml(each.design_path.read_bytes()) == design), None)
