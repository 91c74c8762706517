"""Adding, matching, listing and removing the related sources of a campaign."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from softcombi_gui.campaign.queries import CampaignQueries
from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.campaign.state.replay import Action
from softcombi_gui.campaign.state.repository import Repository, Snapshot
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.related.describing import likely_matches, likely_text, remarks_on
from softcombi_gui.related.matching import Matching, checked_match, label_key, labels_of, matching_of
from softcombi_gui.related.options import RelatedOptions
from softcombi_gui.related.placing import related_sources
from softcombi_gui.related.reading import history_table, sheet_table, with_totals
from softcombi_gui.related.table import RelatedTable
from softcombi_gui.sheets.importing.plan import Hint, python_hint, raise_questions
from softcombi_gui.sheets.importing.questions import Question
from softcombi_gui.sheets.profiling.profiles import clean_name
from softcombi_gui.sheets.reading import read_sheet
from softcombi_gui.sheets.suggesting.options import SheetOptions
from softcombi_gui.sheets.suggesting.tables import choose_tables, joined
from softcombi_gui.sheets.table import frame_table
from softcombi_gui.store.journal import Journal
from softcombi_gui.store.location import Location
from softcombi_gui.wording import counted, listed

MOST_ROWS = 200_000  # in all the sources of a campaign


@dataclass(frozen=True, eq=False)
class RelatedPlan:
    """A source as the campaign would learn from it. Nothing is stored yet."""

    name: str
    table: RelatedTable
    design: Design
    questions: list[Question] = field(default_factory=list)  # that are open; the table assumes the likely answers
    place: str = ""  # the file, if there is one

    @cached_property
    def matching(self) -> Matching:
        return matching_of(self.table, self.design)

    @cached_property
    def likely(self) -> dict[str, str]:
        """Matches that are only suggested."""
        return likely_matches(self.table, self.design, self.matching)

    @cached_property
    def rows(self) -> int:
        """How many have a matched factor and a matched result."""
        return sum(len(one.recipes) for one in related_sources({self.name: self.table}, self.design, {}).values())

    @cached_property
    def remarks(self) -> list[str]:
        lines = remarks_on(self.table, self.design, self.matching)
        if self.rows and (unused := self.table.rows - self.rows):
            lines.append(f"Left out for want of a result or a recipe: {counted(unused, 'row')}.")
        return lines + ([f"Likely matches, not made: {likely_text(self.likely)}."] if self.likely else [])

    @property
    def problem(self) -> SoftCombiError | None:
        """Why there is nothing to learn."""
        if self.rows:
            return None
        if not self.table.rows:
            return SoftCombiError("It has no results.", "Choose a source that has some.", self.place)
        matched = set(self.matching.columns.values())
        for kind, names in (("response", self.design.response_names), ("factor", list(self.design.columns))):
            if matched.isdisjoint(names):
                likely = {theirs: ours for theirs, ours in self.likely.items() if ours in names}
                hint = f"likely {likely_text(likely)}" if likely else f"it has {listed(list(self.table.columns), 12)}"
                cause = f"None of its columns is matched to a {kind} of the design ({listed(names)})."
                return SoftCombiError(cause, f"Match one: {hint}.", self.place)
        return SoftCombiError("No row has both a recipe and a result.", "Check the matches.", self.place)

    def match_frame(self) -> pd.DataFrame:
        """A row for each column, and for each label that is not simply its namesake."""
        made = self.matching.as_match()
        keys = []
        for theirs, column in self.table.columns.items():
            if column.kind != "aside" or theirs in made:
                keys.append(theirs)
            for label in labels_of(column)[0] if theirs in self.matching.labels else ():
                if self.matching.labels[theirs].get(label) != label:
                    keys.append(label_key(theirs, label))
        rows = [(key, made.get(key, ""), self.likely.get(key, "")) for key in keys]
        return pd.DataFrame(rows, columns=["theirs", "ours", "likely"])

    def matched(self, match: Mapping[str, str]) -> "RelatedPlan":
        """With these matches as well."""
        try:
            stated = checked_match(self.table, self.design, match)
        except SoftCombiError as error:
            raise SoftCombiError(error.cause, error.remedy, self.place) from None
        return replace(self, table=with_totals(replace(self.table, match=stated), self.design))

    def with_likely(self) -> "RelatedPlan":
        """With the likely matches made: first those of the columns, and then those of their options."""
        plan = self.matched(self.likely)
        return plan.matched({theirs: ours for theirs, ours in plan.likely.items() if theirs not in plan.table.columns})

    def settled(self, hint: Hint = python_hint) -> "RelatedPlan":
        """Itself, once nothing is in question and there is something to learn."""
        raise_questions(self.questions, hint, self.place)
        if self.problem:
            raise self.problem
        return self


def plan_source(state: CampaignState, source: Any, name: str | None, options: RelatedOptions) -> RelatedPlan:
    """`source` is a campaign, its path, a sheet or a DataFrame."""
    if isinstance(source, str | PathLike) and _is_campaign(Path(source)):
        repository = Repository(Journal(Location.of(source)))
        repository.journal.check()
        source = CampaignQueries(repository)
    if isinstance(source, CampaignQueries):
        if source.id == state.id:
            cause = "It is this campaign, or a copy of it, so its results would count twice."
            raise SoftCombiError(cause, "Choose another source.", source.location)
        table = history_table(source.history(), f"the campaign {source.name}")
        plan = RelatedPlan(source.name, table, state.design, place=source.location)
    elif isinstance(source, pd.DataFrame | str | PathLike):
        plan = _sheet_plan(state, source, options)
    else:
        cause = f"A related source cannot be a {type(source).__name__}."
        raise SoftCombiError(cause, "Give a campaign, its path, a sheet or a DataFrame.")
    plan = replace(plan, name=plan.name if name is None else str(name)).matched(options.match)
    return replace(plan, questions=[]).with_likely() if options.accept else plan


def _is_campaign(path: Path) -> bool:
    return path.suffix.lower() == ".softcombi"


def _sheet_plan(state: CampaignState, source: Any, options: RelatedOptions) -> RelatedPlan:
    decimal = str(options.answers.get("decimal") or options.decimal)
    if isinstance(source, pd.DataFrame):
        name = next(name for number in count(1) if (name := f"Table {number}") not in state.related)
        table, questions = sheet_table(frame_table(source), "a table", state.design, decimal, options.match)
        return RelatedPlan(name, table, state.design, questions)
    sheet = read_sheet(source)
    path = Path(source)
    try:
        wanted = SheetOptions(worksheets=options.worksheets, header_row=options.header_row, answers=options.answers)
        tables, which = choose_tables(sheet, wanted)
        read = f", {listed([one.name for one in tables])}" if len(sheet.worksheets) > 1 else ""
        table, questions = sheet_table(
            joined(tables), f"the sheet {path.name}{read}", state.design, decimal, options.match
        )
    except SoftCombiError as error:
        raise SoftCombiError(error.cause, error.remedy, str(source)) from None
    return RelatedPlan(path.stem, table, state.design, [*filter(None, [which]), *questions], str(source))


def stored_plan(state: CampaignState, name: str) -> RelatedPlan:
    """A source that the campaign has."""
    if name not in state.related:
        remedy = suggest(str(name), state.related) if state.related else "Add one first."
        raise SoftCombiError(f"The campaign has no related source '{name}'.", remedy)
    return RelatedPlan(name, state.related[name], state.design)


def adding(plan: RelatedPlan, replaces: bool, snapshot: Snapshot) -> Action:
    state = snapshot.state
    name = clean_name(plan.name)
    if not name:
        raise SoftCombiError("The source has no name.", "Give it one.")
    if name in state.related and not replaces:
        raise SoftCombiError(
            f"The campaign has a related source '{name}' already.", "Give another name, or replace it."
        )
    if plan.design != state.design:
        raise SoftCombiError("The design has changed since the source was matched.", "Add the source again.")
    if plan.table.rows + sum(one.rows for other, one in state.related.items() if other != name) > MOST_ROWS:
        raise SoftCombiError(f"A campaign holds up to {MOST_ROWS:,} related rows.", "Leave some out.", plan.place)
    summary = f"{'Replaced' if name in state.related else 'Added'} the related source '{name}'"
    summary += f": {counted(plan.rows, 'row')}"
    return {"kind": "related", "summary": summary, "name": name, "source": plan.table.stored()}


def removing(name: str, snapshot: Snapshot) -> Action:
    stored_plan(snapshot.state, name)
    return {"kind": "related", "summary": f"Removed the related source '{name}'", "name": name, "source": None}


def source_frame(state: CampaignState) -> pd.DataFrame:
    """A row for each source."""
    rows = []
    for name in state.related:
        plan = stored_plan(state, name)
        responses = [ours for ours in plan.matching.columns.values() if ours in state.design.response_names]
        rows.append((name, plan.table.origin, plan.rows, ", ".join(responses), " ".join(plan.remarks)))
    return pd.DataFrame(rows, columns=["source", "from", "rows", "responses", "remarks"])
