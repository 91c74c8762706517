"""The numbers behind the half-normal plot and the interaction plots."""

import numpy as np
import pandas as pd
from scipy import special

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.insight.anova.polynomial import Effect, Polynomial
from softcombi_gui.insight.perturbation import levels
from softcombi_gui.models.terms import Variable

SIGNIFICANT = 0.05
LARGEST_CORRELATION = 0.3  # between effects that Lenth's method compares
MOST_AVERAGED = 200  # recipes


def half_normal(fit: Polynomial) -> tuple[pd.DataFrame, float]:
    """The effects from small to large (Daniel, 1959), and the standard error that noise alone would give them.

    Each is scaled to the same error. In an orthogonal two-level design that is the change from low to high. Where no
    degrees of freedom are left, the error and the significant effects are by Lenth's method (1989).
    """
    model = fit.model
    places = _effect_columns(fit)
    columns = [fit.kept[place] for place in places]
    scale = 2 / np.sqrt(len(fit.values))
    sizes = scale * np.abs(model.coefficients[places]) / np.sqrt(np.diag(model.unscaled_covariance)[places])
    table = fit.coefficients().loc[columns, ["term", "p"]].assign(effect=sizes)
    error = scale * np.sqrt(model.variance)
    if suits_lenth(fit) and np.median(sizes) > 1e-9 * sizes.max():
        error = 1.5 * np.median(sizes[sizes < 2.5 * 1.5 * np.median(sizes)])
        table["p"] = 2 * special.stdtr(len(sizes) / 3, -sizes / error)
    table = table.sort_values("effect", ignore_index=True)
    table["quantile"] = special.ndtri(0.5 + (np.arange(len(table)) + 0.5) / max(2 * len(table), 1))
    return table, float(error)


def suits_lenth(fit: Polynomial) -> bool:
    """Whether the design is saturated, with effects that are nearly uncorrelated and have one error."""
    places = _effect_columns(fit)
    if fit.model.residual_dof or fit.strata or len(places) < 3:
        return False
    covariance = fit.model.unscaled_covariance[np.ix_(places, places)]
    errors = np.sqrt(np.diag(covariance))
    return bool(np.abs(np.triu(covariance / np.outer(errors, errors), 1)).max() <= LARGEST_CORRELATION)


def _effect_columns(fit: Polynomial) -> list[int]:
    return [place for effect in fit.effects if effect.variables for place in effect.columns]


def strongest_interactions(fit: Polynomial) -> list[Effect]:
    """The products of two factors that can be set independently, by falling mean square."""
    found = []
    inseparable = set(fit.inseparable)
    for effect, source in zip(fit.effects, fit.sources, strict=True):
        if len(effect.variables) == 2 and effect.name not in inseparable:
            one, other = effect.variables
            if one.column != other.column and not (one.compound and one.compound == other.compound):
                found.append((source.mean_square, effect))
    return [effect for _, effect in sorted(found, key=lambda pair: -pair[0])]


def settings_of(fit: Polynomial, variable: Variable, count: int) -> Floats:
    """About so many values of a factor, within those that were tried."""
    tried = fit.recipes[:, variable.column]
    distinct = np.unique(tried[~np.isnan(tried)])
    if variable.kind == "presence":
        return np.array([np.nan, distinct[len(distinct) // 2]])
    if variable.kind == "choice":
        return levels(fit.observations.space, variable.column, count, tried)
    return np.asarray(distinct[np.unique(np.linspace(0, len(distinct) - 1, count).round().astype(int))])


def marginal_mean(fit: Polynomial, settings: dict[Variable, float]) -> float:
    """The equation's mean over the recipes that were run, with some factors set."""
    recipes = fit.recipes[:: -(-len(fit.recipes) // MOST_AVERAGED)]
    for variable, value in settings.items():
        recipes = _with_value(fit.observations.space, recipes, variable, value)
    return float(fit.predict(recipes).mean()) if len(recipes) else np.nan


def _with_value(space: Space, recipes: Recipes, variable: Variable, value: float) -> Recipes:
    """The other components of a compound give way in proportion. A recipe that has none is left out."""
    recipes = recipes.copy()
    if variable.compound:
        design = space.design
        others = [design.columns[element.name] for element in design.tops[variable.name].elements]
        others.remove(variable.column)
        recipes = recipes[recipes[:, others].sum(axis=1) > 0]
        rest = recipes[:, others].sum(axis=1, keepdims=True)
        recipes[:, others] *= (rest + recipes[:, [variable.column]] - value) / rest
    recipes[:, variable.column] = value
    return recipes
