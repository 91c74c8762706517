import numpy as np
import pytest
from hypothesis import assume, given, settings
from scipy import optimize
from scipy.optimize import rosen

from softcombi_gui.design.files import parse_design
from softcombi_gui.design.problems import DesignError
from softcombi_gui.design.space import compile_design
from softcombi_gui.jobs import drain
from softcombi_gui.search.differential import DifferentialEvolutionSettings, differential_evolution
from softcombi_gui.search.differential_kernels import DRAWS, make_trials
from softcombi_gui.search.moves import sample
from tests.design.designs import choice, design_of, elements, nested_designs, space_of
from tests.design.plain_legality import is_legal


def box(names, low, high, step):
    return f'<condition name="Box">{elements(names, low, high, step)}</condition>'


def all_scored(design, evaluations):
    space, rng, seen = compile_design(design), np.random.default_rng(0), []

    def score(recipes):
        seen.extend(recipes.copy())
        return np.sin(np.nansum(recipes * np.arange(space.width), axis=1))

    found = drain(
        differential_evolution(
            space, score, sample(space, 6, rng), rng, DifferentialEvolutionSettings(evaluations=evaluations)
        )
    )
    assert found.evaluations == len(seen) <= evaluations
    return seen


@settings(max_examples=60)
@given(nested_designs())
def test_every_trial_is_legal(xml):
    try:
        design = parse_design(xml)
    except DesignError:
        assume(False)
    assert all(is_legal(design, recipe) for recipe in all_scored(design, 30))


def test_a_plain_box_needs_no_repair_to_stay_on_its_steps():
    log = '<element name="d" min="0.01" max="50" step="0.03" scale="log"/>'
    fixed = '<element name="e" min="7" max="7"/>'
    design = design_of(
        f'<condition name="Box">{elements("abc", -0.7, 2.35, 0.3)}{log}{fixed}{choice("f", "xyz")}</condition>'
    )
    assert all(is_legal(design, recipe) for recipe in all_scored(design, 600))


def test_rand_1_bin_by_hand():
    space, recipes = space_of(box("ab", 0, 100, 1)), np.array([[1.0, 2], [30, 40], [10, 10], [50, 60]])
    draws = np.zeros((4, DRAWS + 2))
    draws[:, DRAWS + 1] = 0.95  # above CR, so the second gene stays
    trials, _ = make_trials(
        space.factors, recipes, np.zeros(4), (False, 0.5, 0.9), np.ones((1, 2)), draws, np.empty((4, 2))
    )
    # The lowest draws take the other three rows in order, as plus, minus and base. The last trial falls below 0,
    # and so goes half way there from its parent's 50.
    assert trials.tolist() == [[50 + (30 - 10) / 2, 2], [46, 40], [36, 10], [25, 60]]


@pytest.mark.parametrize("scheme", ["current-to-best", "rand"])
def test_it_is_as_good_as_scipy_at_equal_evaluations(scheme):
    space, rng = space_of(box("abcdef", -5, 5, "0.000000001")), np.random.default_rng(0)
    search = DifferentialEvolutionSettings(evaluations=9_000, scheme=scheme)
    ours = drain(differential_evolution(space, lambda x: -rosen(x.T), sample(space, 60, rng), rng, search))
    options = {"maxiter": 99, "polish": False, "vectorized": True, "updating": "deferred"}
    theirs = optimize.differential_evolution(
        rosen, [(-5, 5)] * 6, strategy="rand1bin" if scheme == "rand" else "best1bin", **options, seed=0
    )
    assert -ours.scores.max() <= theirs.fun


def test_it_finds_an_option_and_a_value_that_its_start_lacks():
    space, rng = (
        space_of(f'<condition name="C">{choice("c", "uvwxyz")}{elements("a")}</condition>'),
        np.random.default_rng(0),
    )
    found = drain(
        differential_evolution(space, lambda x: 10.0 * (x[:, 0] == 4) - abs(x[:, 1] - 70), np.zeros((8, 2)), rng)
    )
    assert found.best.tolist() == [4, 70]
