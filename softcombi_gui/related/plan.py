"""A source with its matches, before it is stored or after."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.related.describing import likely_matches, likely_text, remarks_on
from softcombi_gui.related.matching import Matching, checked_match, label_key, labels_of, matching_of
from softcombi_gui.related.placing import related_sources
from softcombi_gui.related.reading import with_totals
from softcombi_gui.related.table import RelatedTable
from softcombi_gui.sheets.importing.plan import Hint, python_hint, raise_questions
from softcombi_gui.sheets.importing.questions import Question
from softcombi_gui.wording import counted, listed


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
