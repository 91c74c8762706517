"""What the rows of a table say, in the terms of a design."""

import math
import re
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, get_args

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes, Texts
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.history import History, State
from softcombi_gui.experiments.results import Above, Detail, Result, WithMargin, as_result
from softcombi_gui.numerals import FAILURES
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.extending import with_option
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.quantities import read_quantities
from softcombi_gui.sheets.importing.vocabulary import Vocabulary
from softcombi_gui.sheets.importing.words import FLAG_SYNONYMS, FLAGS, STATE_SYNONYMS, read_names
from softcombi_gui.sheets.layout import EXCLUDED, at_least_header, below_detection_header
from softcombi_gui.sheets.numbers import NumberColumn

NEW = -1
_FAILED_RUN = -1


@dataclass(frozen=True, eq=False)
class Entries:
    """The rows of a table as parallel arrays. An empty cell is NaN or "" and changes nothing."""

    experiments: Ints  # the row of the history that the id names, or NEW
    recipes: Recipes
    responses: Floats
    below_detection: Flags
    states: Texts
    notes: Texts
    excluded: Floats  # 1 for yes and 0 for no
    samples: Texts
    covariates: Texts  # (rows, covariates): numbers or text
    details: Texts  # like `responses`: a `Detail` or None
    remainders: Flags  # like `recipes`: the amount is what the rest of its compound leaves

    def __len__(self) -> int:
        return len(self.experiments)

    def rows(self, which: Any) -> "Entries":
        return Entries(*(getattr(self, part.name)[which] for part in fields(self)))

    @classmethod
    def joined(cls, parts: list["Entries"]) -> "Entries":
        return cls(*(np.concatenate([getattr(one, part.name) for one in parts]) for part in fields(cls)))

    def result(self, design: Design, row: int, column: int) -> Result:
        """One entry of `responses`, with all that is known of it."""
        grades = design.responses[column].grade_names
        return as_result(
            grades, self.responses[row, column], self.below_detection[row, column], self.details[row, column]
        )

    @property
    def has_values(self) -> Flags:
        return np.asarray(~np.isnan(self.responses).all(axis=1))

    @property
    def has_outcome(self) -> Flags:
        return np.asarray(self.has_values | (self.states == "failed") | self.details.astype(bool).any(axis=1))


def read_entries(
    context: ImportContext, history: History, vocabulary: Vocabulary, matches: dict[str, ColumnMatch]
) -> Entries:
    """Parse every matched column but the ids, which `identify` reads. Until then every row is `NEW`."""
    design = history.design
    count = len(context.table)
    own = {
        name: match.column for name, match in matches.items() if vocabulary.roles[name] not in ("factor", "response")
    }
    graded = {response.name for response in design.responses if response.grades}
    numeric = [
        match
        for name, match in matches.items()
        if vocabulary.roles[name] in ("factor", "response", "covariate")
        and not isinstance(design.members.get(name), Choice)
        and name not in graded
    ]
    margins = {name: match for name, match in matches.items() if vocabulary.roles[name] == "margin"}
    numbers = read_quantities(context, design, numeric, margins)

    def flags(name: str) -> Floats:
        if name not in own or vocabulary.roles[name] == "covariate":
            return np.full(count, np.nan)
        return read_names(context, own[name], FLAGS, synonyms=FLAG_SYNONYMS)

    def texts(name: str) -> Texts:
        return np.array(context.table.texts(own[name]) if name in own else [""] * count, object)

    entries = Entries(
        experiments=np.full(count, NEW),
        recipes=np.full((count, len(design.factors)), np.nan),
        responses=np.full((count, len(design.responses)), np.nan),
        below_detection=np.zeros((count, len(design.responses)), bool),
        states=np.full(count, "", object),
        notes=texts("note"),
        excluded=flags(EXCLUDED),
        samples=texts("sample"),
        covariates=np.full((count, len(design.covariates)), "", object),
        details=np.full((count, len(design.responses)), None),
        remainders=np.zeros((count, len(design.factors)), bool),
    )
    for column, factor in enumerate(design.factors):
        if factor.name in numbers:
            entries.recipes[:, column] = numbers[factor.name].values
            entries.remainders[:, column] = numbers[factor.name].where(remainder=True)
        elif factor.name in matches and isinstance(factor, Choice):
            entries.recipes[:, column] = _options(context, history, factor, matches[factor.name].column)
    if "state" in own:
        indices = read_names(context, own["state"], get_args(State), synonyms=STATE_SYNONYMS)
        entries.states[:] = np.array(["", *get_args(State)], object)[np.nan_to_num(indices + 1).astype(int)]
    for column, name in enumerate(design.response_names):
        if name in numbers:
            values = entries.responses[:, column] = numbers[name].values
            below = numbers[name].where(below=True) | (flags(below_detection_header(name)) == 1)
            entries.below_detection[:, column] = below & ~np.isnan(values)
            entries.states[numbers[name].where(failed=True)] = "failed"
            above = numbers[name].where(above=True) | (flags(at_least_header(name)) == 1)
            for row, detail in _details(numbers[name], above, below).items():
                entries.details[row, column] = detail
        elif name in matches:
            grades = design.responses[column].grade_names
            # As a grade, "fail" is a result like any other. Only where it is no grade has the run failed.
            indices = read_names(context, matches[name].column, grades, "grades", synonyms=_grade_synonyms(grades))
            entries.responses[:, column] = np.where(indices == _FAILED_RUN, np.nan, indices)
            entries.states[indices == _FAILED_RUN] = "failed"
    for column, covariate in enumerate(design.covariates):
        if covariate.name in numbers:
            entries.covariates[:, column] = _covariate(texts(covariate.name), numbers[covariate.name], covariate.unit)
    return entries


def _options(context: ImportContext, history: History, choice: Choice, column: int) -> Floats:
    def extension(option: str) -> Any:
        return partial(with_option, choice=choice.name, name=option)

    return read_names(context, column, history.options_of(choice), "options", extension)


def _grade_synonyms(grades: tuple[str, ...]) -> dict[str, int]:
    """Beside a grade "fail", "failed" could mean either, and is questioned."""
    if FAILURES & set(map(str.casefold, grades)):
        return {}
    return dict.fromkeys(FAILURES, _FAILED_RUN)


def _details(numbers: NumberColumn, above: Flags, below: Flags) -> dict[int, Detail]:
    """By row. A limit has no error margin."""
    values = numbers.values
    details: dict[int, Detail] = {
        row: WithMargin(values.item(row), margin) for row, margin in numbers.margins.items() if not below[row]
    }
    details |= {row: Above(values.item(row)) for row in np.flatnonzero(above).tolist()}
    return {row: detail for row, detail in details.items() if not math.isnan(detail.value)}


def _covariate(texts: Texts, numbers: NumberColumn, unit: str) -> list[float | str]:
    """Plain numbers are numbers. The rest is text, and so is a lot such as 007, 12B or 3E5."""
    cells: list[float | str] = []
    for row, (text, value) in enumerate(zip(texts.tolist(), numbers.values.tolist(), strict=True)):
        odd = numbers.odd.get(row)
        is_label = not unit and re.search(r"^0\d|\d[eE]\d|^\d{16}", text)
        is_text = (
            math.isnan(value)
            or is_label
            or (odd and (odd.below or odd.above or odd.margin or odd.unit not in ("", unit)))
        )
        cells.append(text.removesuffix(" 00:00:00") if is_text else value)
    return cells
