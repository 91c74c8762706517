"""Ternary and contour maps: predictions on a grid of legal recipes, over three components or two factors."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.experiments.history import Prediction
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.ingredients import distances, positions
from softcombi_gui.insight.observations import Observations
from softcombi_gui.insight.perturbation import levels, random_recipes, with_values
from softcombi_gui.insight.repeats import group_equal
from softcombi_gui.models.features import may_be_absent
from softcombi_gui.search.moves import repair

DIVISIONS = 30
SIDE = 21
MOST_NEIGHBOURS = 2000


@dataclass(frozen=True, eq=False)
class Plane:
    """Legal recipes that differ from `base` in `columns`, and otherwise only as far as the rules demand."""

    columns: list[int]
    base: Floats
    recipes: Recipes
    predicted: Prediction
    support: Floats  # from 0 where nothing is known to 1 beside the data

    @property
    def least(self) -> Floats:
        return np.asarray(self.recipes[:, self.columns].min(axis=0))

    def frame(self, observations: Observations) -> pd.DataFrame:
        values = self.predicted.columns(observations.aim.name)
        return pd.concat([recipe_frame(observations.design, self.recipes), pd.DataFrame(values)], axis=1)


def mixtures(space: Space) -> list[list[int]]:
    """The columns of each compound that has three elements or more."""
    tops = space.factors["top"]
    found = [np.flatnonzero(tops == top).tolist() for top in np.unique(tops[space.mixed])]
    return [columns for columns in found if len(columns) >= 3]


def leading_three(observations: Observations, reference: Floats) -> list[int]:
    """Three components that can occur together, the reference's main ones first; none where no three can."""
    space = observations.space
    legal = np.vstack([reference, random_recipes(space)])
    for columns in mixtures(space):
        usual = observations.recipes[observations.best][:, columns].mean(axis=0)
        fixed = (space.low == space.high)[columns] & ~may_be_absent(space)[columns]
        held = legal[:, columns] > 0
        held = held[held.sum(axis=1) >= 3]
        three: list[int] = []
        for place in np.lexsort((-usual, -reference[columns], fixed)):
            if len(three) < 3 and held[:, place].any():
                three.append(columns[place])
                held = held[held[:, place]]
        if three:
            return three
    return []


def ternary(forecast: Forecast, reference: Floats, columns: list[int]) -> Plane:
    """The three share what the other components leave. Those stay as in the reference, unless they are in the way."""
    space = forecast.observations.space
    rng = forecast.rng()
    steps = range(DIVISIONS + 1)
    parts = np.array([(a, b, DIVISIONS - a - b) for a, b in product(steps, steps) if a + b <= DIVISIONS]) / DIVISIONS
    others = [column for column in range(space.width) if column not in columns]
    planes = []
    for base in _bases(space, reference, columns, rng):
        wishes = np.tile(base, (len(parts), 1))
        least = np.zeros(3)
        # The second pass spends all its points on the part of the triangle that the first found legal.
        for _ in range(2):
            wishes[:, columns] = least + parts * (base[columns].sum() - least.sum())
            recipes = repair(space, wishes, base, rng, hold=others)
            least = recipes[:, columns].min(axis=0)
        planes.append((base, recipes[group_equal(recipes)[1]]))
    # The first base is the nearest to the reference, so it is kept unless another opens far more of the triangle.
    most = max(len(recipes) for _, recipes in planes)
    return _plane(forecast, columns, *next(plane for plane in planes if len(plane[1]) >= 0.6 * most))


def _bases(space: Space, reference: Floats, columns: list[int], rng: np.random.Generator) -> Recipes:
    """The reference, then with the smallest of its other components handed over to the three, one by one."""
    fellows = np.flatnonzero((space.factors["top"] == space.factors["top"][columns[0]]) & (reference > 0))
    spare = [column for column in fellows[np.argsort(reference[fellows])] if column not in columns]
    spare = [column for column in spare if may_be_absent(space)[column]]
    wishes = []
    for count in sorted({*range(min(len(spare), 3) + 1), len(spare)}):
        wish = reference.copy()
        wish[columns] = (reference[columns].sum() + reference[spare[:count]].sum()) / 3
        wish[spare[:count]] = 0
        wishes.append(np.where(np.isin(np.arange(space.width), columns), np.maximum(wish, space.low), wish))
    return np.vstack([reference, repair(space, np.array(wishes), reference, rng)])


def contour(forecast: Forecast, reference: Floats, columns: list[int]) -> Plane:
    """Every legal combination of two factors' settings, or an even sample of them."""
    space = forecast.observations.space
    settings = np.array(list(product(*(settings_of(space, column) for column in columns))))
    starts = np.tile(reference, (len(settings), 1))
    recipes, reached = with_values(space, starts, dict(zip(columns, settings.T, strict=True)), forecast.rng())
    return _plane(forecast, columns, reference, recipes[reached])


def settings_of(space: Space, column: int) -> Floats:
    values = levels(space, column, SIDE)
    return np.asarray(values[~np.isnan(values)])


def _plane(forecast: Forecast, columns: list[int], base: Floats, recipes: Recipes) -> Plane:
    observations = forecast.observations
    predicted = forecast.interval(recipes)
    doubt = (predicted.high - predicted.low) / (np.ptp(np.quantile(observations.means, [0.05, 0.95])) or np.inf)
    # A model can be sure for no good reason, so the distance to the nearest experiment has a say as well.
    places = positions(observations.space, observations.recipes)
    nearest = np.argsort(distances(positions(observations.space, base[None]), places)[0])[:MOST_NEIGHBOURS]
    gaps = distances(positions(observations.space, recipes), places[nearest]).min(axis=1)
    support = np.minimum(np.interp(doubt, [0.25, 0.9], [1, 0]), np.interp(gaps, [0.3, 1.3], [1, 0]))
    return Plane(columns, base, recipes, predicted, np.maximum(support, np.interp(gaps, [0.03, 0.25], [1, 0])))
