from collections import Counter

import numpy as np
import pytest

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History, recipe_keys
from tests.design.designs import choice, design_of, elements, mixture
from tests.strategies.test_guided import hill, played, propose


def furnace(size):
    return f"""<condition name="Furnace">{elements("F", step=10, more=f'shared-by="{size}"')}</condition>"""


def reactor(more=""):
    return (
        f'<condition name="Reactor" stage="test">{elements("T", step=10, more=more)}{choice("Gas", "xy")}</condition>'
    )


def is_shared(values, size):
    return all(len(set(values[start : start + size])) == 1 for start in range(0, len(values), size))


@pytest.mark.parametrize("strategy", ["guided", "classic"])
def test_blocks_share_their_values_in_any_run_order(strategy):
    design = design_of(mixture("ABC") + furnace(3) + reactor('shared-by="4"'))
    history = played(design, hill, 12, 3, strategy=strategy, shuffle=True)
    assert is_shared(history.recipes[:, 3], 3)
    assert is_shared(history.recipes[:, 4], 4)
    assert len(history.tried) == 36


def test_a_shared_value_is_chosen_well():
    history = played(
        design_of(mixture("ABC") + furnace(4)), lambda recipes: hill(recipes) - (recipes[:, 3] - 70) ** 2 / 100, 12, 4
    )
    assert len(set(history.recipes[:12, 3])) == 3
    assert history.recipes[history.ranking[0], 3] == 70


@pytest.mark.parametrize("strategy", ["guided", "classic"])
def test_each_new_sample_is_tested_several_times(strategy):
    history = played(design_of(mixture("ABC") + furnace(8) + reactor()), hill, 16, 2, samples=4, strategy=strategy)
    first = Counter(history.samples[:16])
    assert list(first.values()) == [4] * 4
    new = Counter(sample for sample in history.samples[16:] if sample not in first)
    assert len(new) <= 4
    assert min(new.values()) >= 2
    assert is_shared(history.recipes[:, 3], 8)
    assert len(history.tried) == 32


def test_with_no_new_samples_the_good_ones_are_tested_again():
    history = played(
        design_of(mixture("ABC") + reactor('shared-by="2"')), lambda r: hill(r) + r[:, 3] / 10, 16, 1, samples=8
    )
    recipes = propose(history, 6, samples=0).recipes
    assert set(recipe_keys(recipes[:, :3])) <= set(recipe_keys(history.recipes[:, :3]))
    assert hill(recipes).mean() > np.quantile(hill(history.recipes), 0.6)


def test_too_few_samples_are_refused_with_the_reason():
    with pytest.raises(SoftCombiError, match="no test conditions"):
        propose(History.of(design_of(mixture("ABC"))), 8, samples=2)
    with pytest.raises(SoftCombiError, match="no sample to test"):
        propose(History.of(design_of(mixture("ABC") + reactor())), 8, samples=0)


def test_the_reference_and_the_best_are_repeated_within_the_size():
    history = played(design_of(mixture("ABC") + furnace(4)), hill, 8, 1)
    worst, best = history.ranking[[-1, 0]]
    recipes = propose(history, 8, reference=history.ids[worst], repeat_best=True).recipes
    assert [key for key in recipe_keys(recipes) if key in history.tried] == recipe_keys(history.recipes[[worst, best]])
    assert len(recipes) == 8
    assert is_shared(recipes[:, 3], 4)
    with pytest.raises(SoftCombiError, match="no experiment 'G9-01'"):
        propose(history, 8, reference="G9-01")


def test_a_block_that_cannot_be_filled_is_begun_again():
    design = design_of(mixture("AB", step=25) + furnace(4))
    # Each temperature but the last has one recipe left.
    done = np.array([[a, 100 - a, heat] for heat in range(0, 100, 10) for a in (0, 25, 50, 75)], float)
    assert set(propose(History.of(design, done, done[:, 0]), 4).recipes[:, 2]) == {100}


@pytest.mark.parametrize("strategy", ["guided", "classic"])
def test_the_last_untried_tests_of_the_samples_are_found(strategy):
    design = design_of(mixture("ABC") + reactor())
    every = np.array([[a, 100 - a, 0, t, gas] for a in range(60) for t in range(0, 101, 10) for gas in (0, 1)], float)
    left = [5, 400, 1300]
    done = np.delete(every, left, axis=0)
    recipes = propose(History.of(design, done), 4, samples=0, strategy=strategy).recipes
    assert sorted(recipes.tolist()) == every[left].tolist()


def test_a_sample_from_outside_the_test_conditions_can_be_tested_within_them():
    done = np.array([[20, 30, 50, 250, 0], [20.5, 29.5, 50, 250, 0]], float)
    recipes = propose(History.of(design_of(mixture("ABC") + reactor()), done, done[:, 0]), 6, samples=0).recipes
    assert recipes[:, :3].tolist() == [[20, 30, 50]] * 6
    assert recipes[:, 3].max() <= 100


@pytest.mark.parametrize("strategy", ["guided", "classic"])
def test_values_with_too_few_recipes_for_a_block_still_fill_the_last(strategy):
    design = design_of(mixture("AB", step=25) + furnace(4).replace('max="100"', 'max="10"'))
    done = np.array([[0, 100, 0], [25, 75, 0], [0, 100, 10]], float)  # three are left at 0, and four at 10
    for seed in range(4):
        heats = propose(History.of(design, done), 7, seed, strategy=strategy).recipes[:, 2]
        assert heats.tolist() == [10] * 4 + [0] * 3


def test_a_small_block_that_runs_out_does_not_undo_the_large_one():
    shared = elements("A", step=25, more='shared-by="2"')
    design = design_of(f'<compound name="Mix">{shared}{elements("BC", step=25)}</compound>{furnace(12)}')
    # At each temperature, just 12 recipes pair up.
    recipes = propose(History.of(design), 132, strategy="classic").recipes
    assert len(set(recipe_keys(recipes))) == 132
    assert is_shared(recipes[:, 0], 2)
    assert is_shared(recipes[:, 3], 12)
