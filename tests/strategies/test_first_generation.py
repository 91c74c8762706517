"""First generations waste no runs: on the limit of a rule, on confounded factors or on token amounts."""

import numpy as np
import pytest
from scipy import stats

from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.search.moves import sample
from tests.design.designs import choice, design_of, elements, mixture, space_of
from tests.design.plain_legality import is_legal
from tests.strategies.test_guided import played, propose


def condition(members, more=""):
    return f'<condition name="C{len(members)}" {more}>{members}</condition>'


def linear(names, bounds):
    return f"<linear {bounds}>" + "".join(f'<term name="{name}"/>' for name in names) + "</linear>"


def switches(names, more=""):
    return elements(names, -1, 1, 2, more)


def first(body, size, seed=0, **request):
    design = design_of(body)
    recipes = propose(History.of(design), size, seed, **request).recipes
    assert len(set(recipe_keys(recipes))) == size
    assert all(is_legal(design, recipe) for recipe in recipes)
    return recipes


def with_mean(columns):
    return np.column_stack([np.ones(len(columns)), columns])


FIVE = condition(elements("abcde", step=0.01))


@pytest.mark.parametrize(
    ("body", "share", "beta"),
    [
        (FIVE + linear("abcde", 'max="100"'), lambda r: r.sum(axis=1) / 100, (5, 1)),
        (FIVE + linear("abcde", 'min="400"'), lambda r: 1 - r[:, 0] / 100, (1, 5)),
        (FIVE + linear("abcde", 'min="100" max="100"'), lambda r: r[:, 0] / 100, (1, 4)),
        (FIVE + linear("abc", 'max="20"') + linear("de", 'min="190"'), lambda r: r[:, :3].sum(axis=1) / 20, (3, 1)),
        (mixture("abcd", 0.01) + linear("abc", 'max="10"'), lambda r: r[:, :3].sum(axis=1) / 10, (3, 1)),
        (mixture("abcde", 0.01) + linear("abc", 'min="10" max="10"'), lambda r: r[:, 0] / 10, (1, 2)),
    ],
)
def test_random_recipes_are_uniform_within_tight_linear_rules(body, share, beta):
    recipes = sample(space_of(body), 500, np.random.default_rng(0))
    assert stats.kstest(share(recipes), stats.beta(*beta).cdf).pvalue > 0.001


def test_a_first_generation_keeps_off_the_limit_of_a_rule():
    recipes = first(condition(elements("abcde")) + linear("abcde", 'max="100"'), 50)
    assert (recipes.sum(axis=1) == 100).mean() < 0.2


@pytest.mark.parametrize("seed", range(4))
def test_seven_switches_in_eight_runs_are_orthogonal(seed):
    matrix = with_mean(first(condition(switches("abcdefg")), 8, seed))
    assert matrix.T @ matrix == pytest.approx(8 * np.eye(8))


@pytest.mark.parametrize("members", [switches("abcdefghijk"), elements("abcdefghijk", -1, 1, 0.01)])
def test_eleven_factors_are_told_apart_in_twelve_runs(members):
    correlations = np.corrcoef(first(condition(members), 12).T)
    assert np.linalg.inv(correlations).diagonal().max() < 3


def test_four_choices_of_three_are_told_apart_in_nine_runs():
    recipes = first(condition("".join(choice(name, "xyz") for name in "abcd")), 9, seed=1)
    assert np.linalg.matrix_rank(np.eye(3)[recipes.astype(int)].reshape(9, -1)) == 9


@pytest.mark.parametrize("seed", range(3))
def test_separating_the_factors_keeps_shared_values_and_samples(seed):
    recipes = first(condition(switches("abc", 'shared-by="2"') + switches("defg")), 8, seed)
    assert (recipes[::2, :3] == recipes[1::2, :3]).all()
    assert np.linalg.matrix_rank(with_mean(recipes)) == 8
    recipes = first(condition(switches("abc")) + condition(switches("defg"), 'stage="test"'), 8, seed, samples=4)
    assert len(set(recipe_keys(recipes[:, :3]))) == 4
    assert np.linalg.matrix_rank(with_mean(recipes)) == 8


def additives(names, more=""):
    members = "".join(f'<element name="{name}" max="10"/>' for name in names)
    return f'<compound name="Mix"><element name="Base" balance="true"/>{members}</compound>{more}'


@pytest.mark.parametrize("strategy", ["guided", "classic"])
@pytest.mark.parametrize("names", ["K", "KLMN"])
def test_default_steps_give_no_token_amounts_which_stay_legal(names, strategy):
    design = design_of(additives(names))
    history = played(design, lambda r: r[:, 0] + 1, 12, 3, strategy=strategy)
    assert history.recipes[history.recipes > 0].min() >= 0.2
    assert compile_design(design).low[1] == 0.01


def test_rules_that_call_for_traces_get_them():
    recipes = first(additives("KL", linear("K", 'min="0.01" max="0.05"')), 12)
    assert len(set(recipes[:, 1])) > 2
