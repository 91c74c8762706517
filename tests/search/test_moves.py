import numpy as np
import pytest
from hypothesis import assume, given, settings
from scipy import stats

from softcombi_gui.design.files import parse_design
from softcombi_gui.design.problems import DesignError
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import drain
from softcombi_gui.search.annealing import AnnealingSettings, anneal
from softcombi_gui.search.genetic import BreedingSettings, breed
from softcombi_gui.search.moves import fault, mutate, repair, sample, untried
from tests.design.designs import elements, mixture, nested_designs, space_of
from tests.design.plain_legality import is_legal


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@settings(max_examples=150)
@given(nested_designs())
def test_every_operator_gives_legal_recipes(xml):
    try:
        design = parse_design(xml)
    except DesignError:
        assume(False)
    space, rng = compile_design(design), np.random.default_rng(0)

    def score(recipes):
        return np.sin(np.nansum(recipes * np.arange(space.width), axis=1))

    drawn = sample(space, 8, rng)
    targets = np.where(rng.random(drawn.shape) < 0.2, np.nan, rng.uniform(-30, 130, drawn.shape))
    frozen = np.flatnonzero(rng.random(space.width) < 0.4)
    tied = [sample(space.freezing(frozen), 8, rng, drawn), mutate(space.freezing(frozen), drawn, rng, genes=2)]
    moved = {
        "sample": drawn,
        "repair": repair(space, targets, drawn, rng),
        "hold": repair(space, targets, drawn, rng, hold=[0]),
        "value": mutate(space, drawn, rng, reach=0.1, selection=0),
        "selection": mutate(space, drawn, rng, genes=3, selection=1),
        "confidence": breed(
            space, drawn, score(drawn), score, BreedingSettings(mutation_probability=0, parent_ratio=0.5), rng
        ),
        "blend": breed(
            space, drawn, score(drawn), score, BreedingSettings(mutation_probability=0, crossover="blend"), rng
        ),
        "anneal": drain(anneal(space, score, drawn, rng, AnnealingSettings(iterations=3))).recipes,
        "frozen": np.vstack(tied),
    }
    for operator, recipes in moved.items():
        assert all(is_legal(design, recipe) for recipe in recipes), operator
    for recipes in tied:
        np.testing.assert_array_equal(recipes[:, frozen], drawn[:, frozen])
    np.testing.assert_array_equal(repair(space, drawn, drawn[::-1], rng), drawn)


def test_a_plain_mixture_is_drawn_uniformly_whatever_the_place_in_the_file(rng):
    recipes = sample(space_of(mixture("ABCDEFGHIJ", step=0.01)), 4000, rng) / 100
    assert min(stats.kstest(column, stats.beta(1, 9).cdf).pvalue for column in recipes.T) > 0.001


def test_alike_members_are_selected_and_mutated_alike(rng):
    space = space_of(mixture("ABCDEFGHIJKL", step=5, more='select-min="2" select="3"'))
    recipes = sample(space, 6000, rng)
    for found in (recipes, mutate(space, recipes, rng, genes=3)):
        assert stats.chisquare((found > 0).sum(axis=0)).pvalue > 0.001
        assert stats.f_oneway(*found.T).pvalue > 0.001


def test_exact_ratios_leave_many_different_recipes(rng):
    ratios = "".join(
        f'<linear min="0" max="0"><term name="{one}"/><term name="{other}" factor="-{times}"/></linear>'
        for one, other, times in ("AB2", "CD3")
    )
    recipes = untried(space_of(mixture("ABCDE", step=0.1) + ratios), 100, rng, set())
    assert len(np.unique(recipes[:, 0])) > 50
    np.testing.assert_allclose(recipes[:, [0, 2]], recipes[:, [1, 3]] * [2, 3])


def test_the_last_recipes_of_a_large_space_with_tight_rules_are_all_found(rng):
    space = space_of(mixture("ABCDE", step=0.1) + '<linear min="99.9"><term name="A"/></linear>')
    first = untried(space, 3, rng, set())
    rest = untried(space, 10, rng, set(recipe_keys(first)))
    assert (len(first), len(rest), len(set(recipe_keys(np.vstack([first, rest]))))) == (3, 2, 5)


def test_repair_scales_a_mixture_and_holds_what_it_is_told_to(rng):
    space, parent = space_of(mixture("ABC")), np.array([[50.0, 30, 20]])
    assert repair(space, np.array([[100.0, 60, 40]]), parent, rng)[0] == pytest.approx([50, 30, 20], abs=1)
    assert repair(space, np.array([[75.0, 30, 20]]), parent, rng, hold=[0])[0].tolist() == [75, 15, 10]


def test_a_balance_takes_what_remains(rng):
    space = space_of(
        f'<compound name="Mix">{elements("AB", 0, 5, 0.05)}<element name="Rest" balance="true"/></compound>'
    )
    assert repair(space, np.array([[1.15, 4, 50]]), sample(space, 1, rng), rng)[0].tolist() == [1.15, 4, 94.85]


def test_results_do_not_depend_on_the_number_of_cores(monkeypatch):
    space, found = space_of(mixture("ABCDEFGH", more='select="4"')), []
    for cores in "13":
        monkeypatch.setenv("NUMBA_NUM_THREADS", cores)
        rng = np.random.default_rng(1)
        recipes = mutate(space, sample(space, 10_000, rng), rng)
        found.append(breed(space, recipes, recipes[:, 0], lambda rows: rows[:, 0], BreedingSettings(), rng))
    np.testing.assert_array_equal(*found)


@pytest.mark.parametrize(
    ("recipe", "said"),
    [
        ([50, 50, 0], ""),
        ([50, 40, 0], "adds up to 90"),
        ([50.5, 49.5, 0], "A is 50.5"),
        ([50, 25, 25], "1 to 2"),
        ([90, 10, 0], "linear"),
    ],
)
def test_a_fault_is_told_in_words(recipe, said):
    space = space_of(mixture("ABC", more='select="2"') + '<linear max="80"><term name="A"/></linear>')
    told = fault(space, np.array(recipe, float))
    assert said in told
    assert bool(told) == bool(said)
