"""What the rows of a table say, in the terms of a design."""

import math
import re
from dataclasses import dataclass, fields
from typing import Any, get_args

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes, Texts
from softcombi_gui.design.tree import Choice
from softcombi_gui.experiments.history import History, State
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.quantities import read_quantities
from softcombi_gui.sheets.importing.questions import ImportContext
from softcombi_gui.sheets.importing.vocabulary import Vocabulary
from softcombi_gui.sheets.importing.words import FLAG_SYNONYMS, FLAGS, STATE_SYNONYMS, read_words
from softcombi_gui.sheets.layout import EXCLUDED, below_detection_header
from softcombi_gui.sheets.numbers import NumberColumn

NEW = -1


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

    def __len__(self) -> int:
        return len(self.experiments)

    def rows(self, which: Any) -> "Entries":
        return Entries(*(getattr(self, part.name)[which] for part in fields(self)))

    @classmethod
    def joined(cls, parts: list["Entries"]) -> "Entries":
        return cls(*(np.concatenate([getattr(one, part.name) for one in parts]) for part in fields(cls)))

    @property
    def has_values(self) -> Flags:
        return np.asarray(~np.isnan(self.responses).all(axis=1))

    @property
    def has_outcome(self) -> Flags:
        return np.asarray(self.has_values | (self.states == "failed"))


def read_entries(
    context: ImportContext, history: History, vocabulary: Vocabulary, matches: dict[str, ColumnMatch]
) -> Entries:
    """Parse every matched column but the ids, which `identify` reads. Until then every row is `NEW`."""
    design = history.design
    count = len(context.table)
    own = {
        name: match.column for name, match in matches.items() if vocabulary.roles[name] not in ("factor", "response")
    }
    numeric = [
        match
        for name, match in matches.items()
        if vocabulary.roles[name] in ("factor", "response", "covariate")
        and not isinstance(design.members.get(name), Choice)
    ]
    numbers = read_quantities(context, design, numeric)

    def flags(name: str) -> Floats:
        if name not in own or vocabulary.roles[name] == "covariate":
            return np.full(count, np.nan)
        return read_words(context, own[name], FLAGS, FLAG_SYNONYMS)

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
    )
    for column, factor in enumerate(design.factors):
        if factor.name in numbers:
            entries.recipes[:, column] = numbers[factor.name].values
        elif factor.name in matches and isinstance(factor, Choice):
            options = history.options_of(factor)
            entries.recipes[:, column] = read_words(context, matches[factor.name].column, options)
    if "state" in own:
        indices = read_words(context, own["state"], get_args(State), STATE_SYNONYMS)
        entries.states[:] = np.array(["", *get_args(State)], object)[np.nan_to_num(indices + 1).astype(int)]
    for column, name in enumerate(design.response_names):
        if name in numbers:
            values = entries.responses[:, column] = numbers[name].values
            below = numbers[name].where(below=True) | (flags(below_detection_header(name)) == 1)
            entries.below_detection[:, column] = below & ~np.isnan(values)
            entries.states[numbers[name].where(failed=True)] = "failed"
    for column, covariate in enumerate(design.covariates):
        if covariate.name in numbers:
            entries.covariates[:, column] = _covariate(texts(covariate.name), numbers[covariate.name], covariate.unit)
    return entries


def _covariate(texts: Texts, numbers: NumberColumn, unit: str) -> list[float | str]:
    """Plain numbers are numbers. The rest is text, and so is a lot such as 007, 12B or 3E5."""
    cells: list[float | str] = []
    for row, (text, value) in enumerate(zip(texts.tolist(), numbers.values.tolist(), strict=True)):
        odd = numbers.odd.get(row)
        is_label = not unit and re.search(r"^0\d|\d[eE]\d|^\d{16}", text)
        is_text = math.isnan(value) or is_label or (odd and (odd.below or odd.unit not in ("", unit)))
        cells.append(text.removesuffix(" 00:00:00") if is_text else value)
    return cells
