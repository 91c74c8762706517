"""Legal recipes at the corners, edges and middle of a space, where random recipes seldom fall."""

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.models.features import inherited, may_be_absent
from softcombi_gui.search.moves import fresh, repair


def extreme_recipes(space: Space, typical: Recipes, rng: np.random.Generator, with_middles: bool = True) -> Recipes:
    """Each of the random recipes `typical` moved to a vertex or, `with_middles`, also between two or three."""
    targets = [typical.copy() for _ in range(1 + with_middles)]
    levels = np.array([space.low, space.high, _middles(space)])
    is_range = ~space.mixed & ~space.is_choice & ~np.isnan(typical)
    for count, target in enumerate(targets, 2):
        drawn = np.take_along_axis(levels, rng.integers(count, size=typical.shape), axis=0)
        target[is_range] = drawn[is_range]
    for top in space.design.groups:
        if top.tag == "compound":
            columns = [space.design.columns[element.name] for element in top.elements]
            vertices = [_vertices(space, columns, typical, rng) for _ in range(3)]
            targets[0][:, columns] = vertices[0]
            if with_middles:
                is_edge = rng.random((len(typical), 1)) < 0.8
                targets[1][:, columns] = np.where(is_edge, np.mean(vertices[:2], axis=0), np.mean(vertices, axis=0))
    return fresh(repair(space, np.vstack(targets), np.tile(typical, (len(targets), 1)), rng), set())


def centre_recipes(space: Space, typical: Recipes, rng: np.random.Generator) -> Recipes:
    """For each of `typical`, the middle of the recipes with its options and its selection of members."""
    selections = np.where(inherited(space, "selectable"), space.present(typical), True)
    _, groups = np.unique(selections, axis=0, return_inverse=True)
    means = np.array([typical[groups == group].mean(axis=0) for group in range(groups.max() + 1)])
    targets = np.where(space.mixed, means[groups], _middles(space))
    targets = np.where(space.is_choice | np.isnan(typical), typical, targets)
    return repair(space, targets, typical, rng)


def _middles(space: Space) -> Floats:
    geometric = np.sqrt(np.abs(space.low * space.high))
    return np.where(space.factors["is_log"], geometric, (space.low + space.high) / 2)


def _vertices(space: Space, columns: list[int], typical: Recipes, rng: np.random.Generator) -> Floats:
    """The selected components at their least, and then filled up in random order (Snee and Marquardt, 1974)."""
    amounts = typical[:, columns]
    is_selectable = inherited(space, "selectable")[columns]
    is_selected = (amounts > 0) | ~is_selectable
    least = is_selected * np.where(may_be_absent(space)[columns] & ~is_selectable, 0, space.low[columns])
    order = rng.random(amounts.shape).argsort(axis=1)
    room = np.take_along_axis(is_selected * space.high[columns] - least, order, axis=1)
    left = (amounts - least).sum(axis=1, keepdims=True) - (room.cumsum(axis=1) - room)
    return np.asarray(least + np.take_along_axis(np.clip(left, 0, room), order.argsort(axis=1), axis=1))
