"""Recipes as pandas tables, with a column for each factor by name."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from softcombi_gui.arrays import Recipes
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.tree import Design

if TYPE_CHECKING:
    from pandas import DataFrame


def recipe_frame(
    design: Design, recipes: Recipes, retired_options: Mapping[str, Sequence[str]] | None = None
) -> "DataFrame":
    """`recipe_columns` as a DataFrame."""
    import pandas as pd

    return pd.DataFrame(recipe_columns(design, recipes, retired_options))


def recipe_columns(
    design: Design, recipes: Recipes, retired_options: Mapping[str, Sequence[str]] | None = None
) -> dict[str, Any]:
    """Choices show their option's name. What is absent is 0 in a compound and NaN in a condition."""
    columns = {}
    for factor, values in zip(design.factors, recipes.T, strict=True):
        if isinstance(factor, Choice):
            retired = (retired_options or {}).get(factor.name, ())
            names = np.array([*factor.option_names, *retired, np.nan], object)
            # `fmin` ignores NaN, so an absent choice picks the last entry.
            columns[factor.name] = names[np.fmin(values, len(names) - 1).astype(int)]
        else:
            columns[factor.name] = values
    return columns


def frame_recipes(design: Design, frame: "DataFrame") -> Recipes:
    """The inverse of `recipe_frame`, for a table that is already clean."""
    recipes = np.empty((len(frame), len(design.factors)))
    for column, factor in enumerate(design.factors):
        values = frame[factor.name]
        if isinstance(factor, Choice):
            values = values.map({name: index for index, name in enumerate(factor.option_names)})
        recipes[:, column] = values.to_numpy(float, na_value=np.nan)
    return recipes
