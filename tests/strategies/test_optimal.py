"""Optimal designs, against textbook designs and against calculations that do not use the product's model matrix."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from scipy import stats

from softcombi_gui.design.files import read_design
from softcombi_gui.design.space import compile_design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.models.terms import ModelMatrix
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.strategies.optimal.hadamard import hadamard
from softcombi_gui.strategies.optimal.models import suggested_runs
from tests.design.designs import choice, design_of, elements, mixture, nested_designs, space_of
from tests.design.plain_legality import is_legal
from tests.strategies.test_guided import propose
from tests.strategies.test_legality import drawn
from tests.strategies.textbook import CASES, efficiency, planned, ranges


def plan(subject, size, request=None, **own):
    history = subject if isinstance(subject, History) else History.of(design_of(subject))
    proposal = propose(history, size, strategy="optimal", settings=own, **(request or {}))
    assert all(is_legal(history.design, recipe) for recipe in proposal.recipes)
    return proposal


def is_orthogonal(recipes):
    matrix = np.column_stack([np.ones(len(recipes)), recipes])
    return np.allclose(matrix.T @ matrix, len(matrix) * np.eye(matrix.shape[1]))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_it_is_as_efficient_as_the_textbook(case):
    assert efficiency(case, "D", planned(case, "D", 0)) > 0.9999
    if case.terms != "main":
        assert efficiency(case, "I", planned(case, "I", 0)) > 0.997  # the mean over the region is sampled


@pytest.mark.parametrize("order", [2, 4, 8, 12, 20, 24, 32, 44])
def test_hadamard_matrices_are_orthogonal(order):
    assert is_orthogonal(hadamard(order)[:, 1:])


def test_the_terms_are_named_and_a_mixture_has_no_intercept():
    process = f'<condition name="P">{elements("T")}{choice("Way", "xyz")}</condition>'
    model = ModelMatrix(space_of(process), "quadratic")
    assert model.labels == ["Intercept", "T", "Way: x", "Way: y", "T × Way: x", "T × Way: y", "T²"]
    assert model(np.array([[25.0, 2]])).tolist() == [[1, -0.5, -1, -1, 0.5, 0.5, 0.25]]
    assert ModelMatrix(space_of(mixture("AB")), "quadratic").labels == ["A", "B", "A × B"]


def test_members_that_exclude_each_other_take_no_runs():
    additives = f'<section name="Additives" select="1">{elements("abc", 1, 10)}</section>'
    space = space_of(f'<compound name="M">{additives}<element name="s" balance="true"/></compound>')
    assert suggested_runs(space, "quadratic") == (7, 12)  # four components, and three products with the support


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_gets_a_legal_design_that_estimates_its_main_effects(name):
    design = read_design(EXAMPLES[name].design_path)
    size = 48 if design.reactors else suggested_runs(compile_design(design), "main")[1]
    proposal = plan(History.of(design), size)
    assert len(proposal.recipes) == size
    assert not proposal.is_too_small


@settings(
    max_examples=25, deadline=None, derandomize=True, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
@given(nested_designs(formulas=True))
def test_any_design_gets_legal_recipes(xml):
    design, _, _ = drawn(xml, np.random.default_rng(0))
    terms = "interactions" if len(design.factors) < 10 else "main"
    assert len(plan(History.of(design), 10, terms=terms, centre_points=1).recipes) == 10


def test_centre_points_replicates_and_blocks():
    proposal = plan(ranges(3), 12, centre_points=2, replicates=2, blocks=2, terms="interactions")
    counts = Counter(map(tuple, proposal.recipes))
    assert counts[0, 0, 0] == 2
    assert sorted(counts.values()) == [1] * 6 + [2] * 3
    assert [reason[:7] for reason in proposal.reasons] == ["Block 1"] * 6 + ["Block 2"] * 6
    # As in the textbook, the blocks take the interaction of all three.
    for block in np.split(proposal.recipes, 2):
        assert len(set(block.prod(axis=1)) - {0}) == 1


@pytest.mark.parametrize("criterion", "DI")
def test_shared_values_are_kept(criterion):
    furnace = f'<condition name="Furnace">{elements("T", -1, 1, 0.1, "shared-by=" + repr("4"))}</condition>'
    proposal = plan(ranges(3) + furnace, 16, criterion=criterion)
    assert (np.ptp(proposal.recipes[:, 3].reshape(4, 4), axis=1) == 0).all()
    assert is_orthogonal(proposal.recipes)
    power = proposal.evaluation.set_index("term")["power (%)"]
    # The mean of a furnace load has a variance of 1 + 1/4, and four loads leave two degrees of freedom.
    assert power["T"] == pytest.approx(100 * stats.ncf.sf(stats.f.isf(0.05, 1, 2), 1, 2, 4 / 1.25), abs=0.1)
    tied = plan(ranges(3) + furnace, 16, centre_points=2, replicates=1).recipes
    assert (tied[:, :3] == 0).all(axis=1).sum() >= 2
    assert (np.ptp(tied[:, 3].reshape(4, 4), axis=1) == 0).all()


def test_it_completes_what_has_been_run():
    half = np.array([[-1, -1, 1], [-1, 1, -1], [1, -1, -1], [1, 1, 1]], float)
    history = History.of(design_of(ranges(3)), half, np.arange(4.0))
    assert set(recipe_keys(plan(history, 4, terms="interactions").recipes)) == set(recipe_keys(-half))


def test_runs_outside_the_holds_do_not_count():
    history = History.of(design_of(ranges(2)), [[1, 1], [-1, 1], [1, 0]], np.ones(3))
    proposal = plan(history, 1, {"hold": {"b": 0}})
    assert proposal.recipes.tolist() == [[-1, 0]]
    assert "1 run and 1 earlier" in proposal.remarks[0]


def test_a_failed_recipe_is_not_proposed_again():
    history = History.of(design_of(ranges(2)), [[1, 1]], [np.nan])
    assert [1, 1] not in plan(history, 4).recipes.tolist()


def test_power_is_that_of_simulated_t_tests():
    proposal = plan(ranges(4), 9)
    matrix = np.column_stack([np.ones(9), proposal.recipes])
    results = matrix[:, [1]] + np.random.default_rng(0).standard_normal((9, 40_000))
    coefficients, squares, *_ = np.linalg.lstsq(matrix, results)
    t = coefficients[1] / np.sqrt(squares / 4 * np.linalg.inv(matrix.T @ matrix)[1, 1])
    assert proposal.evaluation["power (%)"][0] == pytest.approx(100 * (abs(t) > stats.t.isf(0.025, 4)).mean(), abs=1)


def test_aliases_are_named():
    proposal = plan(ranges(7), 8)
    columns = dict(zip("abcdefg", proposal.recipes.T, strict=True))
    equal = [f"{i} × {j}" for i, j in combinations(columns, 2) if abs(columns[i] * columns[j] @ columns["a"]) == 8]
    assert proposal.evaluation["cannot be told from"][0] == "{}, {} and {}".format(*equal)
    assert not plan(ranges(8), 16).evaluation["cannot be told from"].any()


def test_too_few_runs_are_told():
    proposal = plan(ranges(3), 7, terms="quadratic")
    assert proposal.is_too_small
    assert "at least 3 more runs" in proposal.remarks[1]
    with pytest.raises(SoftCombiError, match="leave too few"):
        plan(ranges(3), 4, centre_points=4)
