"""The numbers that a model is searched for on, from a campaign or from a plain table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.design.space import compile_design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.models.features import Features
from softcombi_gui.models.folds import FOLDS, group_numbers

FEWEST = 8  # distinct experiments
MOST_INPUTS = 2_000


class TooFewResults(SoftCombiError):
    """There is not enough to train a model on and test it."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every row has all its inputs and at least one target."""

    input_names: Sequence[str]
    output_names: Sequence[str]
    inputs: Floats
    targets: Floats  # NaN where not measured
    groups: Ints  # rows with the same number stay in one fold
    rows: Ints  # where each row came from

    @classmethod
    def of(
        cls,
        input_names: Sequence[str],
        output_names: Sequence[str],
        inputs: Floats,
        targets: Floats,
        samples: Sequence[object] | None = None,
    ) -> "Dataset":
        """The rows that have a result, and the outputs that were measured often enough to be tested."""
        known = np.isfinite(targets)
        outputs = np.flatnonzero(known.sum(axis=0) >= FOLDS)
        rows = np.flatnonzero(known[:, outputs].any(axis=1))
        inputs = np.ascontiguousarray(inputs[rows])
        if (count := len(set(group_numbers(inputs)))) < FEWEST:
            count = count or int(known.sum(axis=0).max(initial=0))
            cause = f"Testing a model takes results of at least {FEWEST} different experiments, and there are {count}."
            raise TooFewResults(cause, "Load more results first.")
        groups = group_numbers(inputs, None if samples is None else [samples[row] for row in rows.tolist()])
        names = [output_names[output] for output in outputs.tolist()]
        return cls(input_names, names, inputs, np.where(known, targets, np.nan)[np.ix_(rows, outputs)], groups, rows)

    def __len__(self) -> int:
        return len(self.inputs)

    def part(self, which: Ints) -> "Dataset":
        arrays = {name: getattr(self, name)[which] for name in ("inputs", "targets", "groups", "rows")}
        return replace(self, **arrays)


def campaign_data(history: History) -> Dataset:
    """A campaign's responses, with its recipes as the models that drive proposals see them."""
    features = Features(compile_design(history.design))
    return response_data(history, features.names, features(history.recipes))


def response_data(history: History, input_names: Sequence[str], inputs: Floats) -> Dataset:
    names = history.design.response_names
    targets = np.where(history.usable[:, None], np.column_stack([history.outcomes[name] for name in names]), np.nan)
    return Dataset.of(input_names, names, inputs, targets, history.samples.tolist())


def spanning_decades(table: pd.DataFrame) -> tuple[str, ...]:
    """The columns of positive numbers that are spread more evenly on a log scale, over more than a factor of 20."""
    numbers = table.select_dtypes("number")
    wide = numbers.loc[:, (numbers.min() > 0) & (numbers.max() > 20 * numbers.min())]
    return tuple(wide.columns[np.log(wide).skew().abs() < wide.skew().abs()])


def encoded(table: pd.DataFrame, logarithmic: Collection[str] = ()) -> pd.DataFrame:
    """A table as numbers. Text gives a column "Name = text" for each value.

    A blank among numbers stays NaN, for the caller to fill, and is marked in a column "Name absent".
    """
    columns: dict[str, Floats] = {}
    for name, values in table.items():
        if pd.api.types.is_numeric_dtype(values):
            numbers = values.to_numpy(float, na_value=np.nan)
            numbers = np.log(np.maximum(numbers, 1e-300)) if name in logarithmic else numbers
            blank = ~np.isfinite(numbers)
            columns[str(name)] = np.where(blank, np.nan, numbers)
            if blank.any():
                columns[f"{name} absent"] = blank * 1.0
        else:
            codes, texts = pd.factorize(values, sort=True)
            if len(columns) + len(texts) > MOST_INPUTS:
                cause = f"The column '{name}' has {len(texts):,} different texts, too many to learn from."
                raise SoftCombiError(cause, "Leave it out of the inputs.")
            columns |= {f"{name} = {text}": (codes == code) * 1.0 for code, text in enumerate(texts)}
    return pd.DataFrame(columns, index=table.index)
