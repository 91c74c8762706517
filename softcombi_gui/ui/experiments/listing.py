"""The experiments as the columns of the table. It is worked out on a worker."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Texts
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.experiments.places import place_columns
from softcombi_gui.ui.kit.tables import decimals_for
from softcombi_gui.wording import with_unit

Kind: TypeAlias = Literal["label", "state", "response", "objective", "predicted", "covariate", "note", "factor"]
EDITABLE = ("response", "covariate", "note", "factor")


class ListingColumn(NamedTuple):
    """One column of the table of experiments, with a value for each experiment."""

    name: str
    header: str
    kind: Kind
    values: np.ndarray
    numeric: bool = False
    decimals: int | None = None  # where one number of them suits the whole column


@dataclass(frozen=True, eq=False)
class ExperimentListing:
    """A history prepared for display: its columns, and the text that a search looks in."""

    history: History
    columns: list[ListingColumn]
    recipe_texts: dict[bytes, str]
    search_texts: list[str]  # each row's words, in lower case

    def matching(self, generation: int | None, state: str, words: str) -> Flags:
        history = self.history
        shown = np.ones(len(history), bool)
        if generation is not None:
            shown &= history.generations == generation
        if state:
            shown &= history.excluded if state == "excluded" else history.states == state
        for word in words.casefold().split():
            shown &= np.array([word in text for text in self.search_texts], bool)
        return shown

    def in_use(self, shown: Flags) -> list[ListingColumn]:
        """The columns, less the factors that none of these rows has."""
        return [column for column in self.columns if column.kind != "factor" or self._used(column, shown)]

    def _used(self, column: ListingColumn, shown: Flags) -> bool:
        values = column.values[shown]
        if self.history.design.in_compound(column.name):
            return bool(values.any())
        return bool((values == values).any())  # not all NaN, in an array that may hold text


_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_LOADING = re.compile(r"([\d.]+) \S*% ([^\s,]+)")


def listing_of(history: History, earlier: ExperimentListing | None = None) -> ExperimentListing:
    """The listing of a history. Recipes already written out in the `earlier` listing are not written again."""
    design = history.design
    known = earlier.recipe_texts if earlier and earlier.history.design is design else {}
    keys = recipe_keys(history.recipes)
    texts = {key: known.get(key) or recipe_text(design, row) for key, row in zip(keys, history.recipes, strict=True)}
    recipes: Texts = np.array([texts[key] for key in keys], object)

    def column(name: str, kind: Kind, values: np.ndarray, numeric: bool = True) -> ListingColumn:
        decimals = None
        if kind == "response":
            decimals = _exact_decimals(values)
        elif kind == "objective":
            decimals = _useful_decimals(values)
        return ListingColumn(name, with_unit(name, design.unit_of(name)), kind, values, numeric, decimals)

    columns = [
        ListingColumn("id", "Id", "label", history.ids),
        ListingColumn("state", "State", "state", np.where(history.excluded, "excluded", history.states)),
        ListingColumn("recipe", "Recipe", "label", recipes),
    ]
    columns += [column(name, "response", history.responses[:, at]) for at, name in enumerate(design.response_names)]
    computed = list(history.outcomes)[len(design.responses) :]
    columns += [column(name, "objective", history.outcomes[name]) for name in computed]
    for name in design.objective_names:
        if name in history.predictions and not np.isnan(history.predictions[name].value).all():
            values = history.predictions[name].value
            columns.append(
                ListingColumn(name, f"Predicted {name}", "predicted", values, True, _useful_decimals(values))
            )
    axes = {response.against for response in design.responses}
    for name in (covariate.name for covariate in design.covariates if covariate.name not in axes):
        cells = history.covariates.get(name, np.full(len(history), None))
        columns.append(column(name, "covariate", cells, not any(isinstance(cell, str) for cell in cells)))
    columns.append(ListingColumn("note", "Note", "note", history.notes))
    if len(design.sample_columns) < len(design.factors):
        columns.append(ListingColumn("sample", "Sample", "label", history.samples))
    for name, cells in place_columns(history).items():
        is_number = name != "well"
        columns.append(
            ListingColumn(name, name.capitalize(), "label", cells.astype(float) if is_number else cells, is_number)
        )
    frame = recipe_frame(design, history.recipes, history.retired_options)
    for factor in design.factors:
        columns.append(column(factor.name, "factor", frame[factor.name].to_numpy(), not isinstance(factor, Choice)))
    columns += [ListingColumn(name, f"{name} (retired)", "label", values) for name, values in history.retired.items()]
    words = zip(history.ids, history.samples, recipes, history.notes, strict=True)
    return ExperimentListing(history, columns, texts, [_searchable(" ".join(row)) for row in words])


def _searchable(text: str) -> str:
    """In lower case and plain digits. "5 wt% Ni" is also found as ni5."""
    return _LOADING.sub(r"\g<0> \2\1", text.translate(_DIGITS)).casefold()


def _exact_decimals(values: Floats) -> int | None:
    """The fewest that show every value just as it was entered."""
    return next((places for places in range(7) if np.array_equal(values.round(places), values, equal_nan=True)), None)


def _useful_decimals(values: Floats) -> int | None:
    """Four digits of a typical value, unless the values are of very different sizes."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not len(sizes) or np.quantile(sizes, 0.05) < np.median(sizes) / 100:
        return None
    return decimals_for(sizes, digits=4)
