"""A design with no objective is mapped."""

import numpy as np

from softcombi_gui.experiments.history import History, recipe_keys
from tests.design.designs import design_of, elements
from tests.strategies.smooth_labs import LABS, errors
from tests.strategies.test_guided import played, propose

MAPPED = '<response name="Y"/>'


def test_mapping_beats_one_space_filling_generation():
    ratios = [np.divide(*errors(lab, 0)) for lab in LABS.values()]
    assert np.exp(np.log(ratios).mean()) < 0.95


def test_it_goes_where_nothing_has_been_measured_or_is_in_the_lab():
    design = design_of(f'<condition name="C">{elements("x")}</condition>', MAPPED)
    known = np.arange(0.0, 31, 3)[:, None]
    history = History.of(design, known, np.sin(known / 6)).followed_by(np.arange(70.0, 101, 3)[:, None], None)
    assert 35 < propose(history, 1).recipes[0, 0] < 65


def test_shared_values_are_kept():
    design = design_of(
        f'<condition name="C">{elements("xy")}{elements("T", more="shared-by=" + repr("3"))}</condition>', MAPPED
    )
    recipes = played(design, lambda recipes: recipes.sum(axis=1), 6, 3).recipes
    assert (np.ptp(recipes[:, 2].reshape(-1, 3), axis=1) == 0).all()
    assert len(set(recipe_keys(recipes))) == 18
