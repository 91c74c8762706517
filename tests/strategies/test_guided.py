from dataclasses import replace

import numpy as np
import pytest

from softcombi_gui.design.objectives import on_front
from softcombi_gui.design.space import compile_design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.jobs import drain
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import fit_surrogate
from softcombi_gui.search.moves import sample
from softcombi_gui.search.steps import SearchStep
from softcombi_gui.strategies.generation import propose_generation
from softcombi_gui.strategies.request import Request
from tests.design.designs import choice, design_of, elements, mixture
from tests.design.plain_legality import is_legal

HEAT = f'<condition name="Process">{elements("T")}</condition>'
RESPONSES = '<response name="Conversion"/><response name="Selectivity"/>'


def propose(history, size, seed=0, spec=None, watch=None, **request):
    job = propose_generation(history, Request(size=size, **request), spec or ModelSpec(), seed, {})
    return drain(job, watch)


def played(design, lab, size, generations, **request):
    history = History.of(design)
    for generation in range(generations):
        recipes = propose(history, size, generation, **request).recipes
        assert len(recipes) == size
        assert all(is_legal(design, recipe) for recipe in recipes)
        history = history.followed_by(recipes, lab(recipes))
    return history


def measured(design, lab, count):
    recipes = sample(compile_design(design), count, np.random.default_rng(0))
    return History.of(design, recipes, lab(recipes))


def hill(recipes):
    return 50 * np.exp(-(((recipes[:, :3] - [60, 30, 10]) / 50) ** 2).sum(axis=1))


@pytest.mark.parametrize("searcher", ["both", "ga", "sa"])
def test_it_climbs_a_hill_with_no_repeats(searcher):
    history = played(design_of(mixture("ABCD") + HEAT), hill, 10, 4, settings={"searcher": searcher})
    assert history.fitness.max() > 49.5
    assert len(history.tried) == 40


@pytest.mark.parametrize(("goal", "best"), [('goal="minimize"', 0), ('goal="target" value="30"', 30)])
def test_it_follows_the_goal(goal, best):
    design = design_of(mixture("ABC"), f'<response name="Yield"/><objective {goal} formula="Yield"/>')
    history = played(design, lambda recipes: recipes[:, 0] + recipes[:, 1] / 7, 6, 3)
    assert history.responses[history.ranking[0], 0] == pytest.approx(best, abs=0.5)


def test_exploration_sends_the_second_half_of_a_generation_further_afield():
    history = measured(design_of(mixture("ABCDE")), hill, 20)  # with much still to gain near the best

    def distance(exploration):
        recipes = propose(history, 12, settings={"exploration": exploration}).recipes[7:]
        return np.abs(recipes - history.recipes[history.ranking[0]]).sum(axis=1).mean()

    assert distance(1) > 1.5 * distance(0)


def test_a_noisy_campaign_does_not_spend_a_generation_on_near_copies():
    rng = np.random.default_rng(0)
    history = played(
        design_of(mixture("ABCDE")), lambda recipes: hill(recipes) + rng.normal(0, 1.5, len(recipes)), 16, 4
    )
    recipes = propose(history, 16, settings={"exploration": 0}).recipes
    assert (np.abs(recipes - recipes[0]).max(axis=1) <= 3).sum() <= 6


def test_a_stalled_campaign_explores_and_says_so():
    history = History.of(design_of(mixture("ABC")), np.array([[60.0, 30, 10]]), np.array([50.0]))
    for expected in (False, True):
        recipes = sample(compile_design(history.design), 5, np.random.default_rng(len(history)))
        history = history.followed_by(recipes, hill(recipes))
        assert ("stalled" in " ".join(propose(history, 4).remarks)) == expected


def test_a_formula_may_charge_for_the_recipe():
    aims = '<response name="Yield"/><objective goal="maximize" formula="Yield - 0.1 * Pt"/>'
    history = played(design_of(mixture(["Pt", "B"]), aims), lambda recipes: np.sqrt(recipes[:, 0]), 5, 3)
    assert history.recipes[history.ranking[0], 0] == pytest.approx(25, abs=2)


def trade(recipes):
    return np.column_stack([recipes[:, 3] - recipes[:, 0] / 2, 100 - recipes[:, 3] ** 2 / 100 - recipes[:, 0] / 2])


def test_a_limit_is_kept():
    aims = RESPONSES + '<objective goal="maximize" formula="Conversion"/><limit response="Selectivity" min="75"/>'
    history = played(design_of(mixture("ABC") + HEAT, aims), trade, 8, 4)
    assert 47 <= history.responses[history.ranking[0], 0] <= 50


def test_two_objectives_give_a_wide_front_and_weights_give_one_point_on_it():
    def aims(first, second):
        aim = '<objective goal="maximize" formula="{}" {}/>'.format
        return RESPONSES + aim("Conversion", first) + aim("Selectivity", second)

    history = played(design_of(mixture("ABC") + HEAT, aims("", "")), trade, 12, 3)
    front = history.recipes[on_front(history.gains) & (history.recipes[:, 0] <= 3)]
    assert np.histogram(front[:, 3], 4, (0, 100))[0].min() >= 1
    history = played(design_of(mixture("ABC") + HEAT, aims('weight="9"', 'weight="1"')), trade, 8, 3)
    assert history.recipes[history.ranking[0], [0, 3]] == pytest.approx([0, 100], abs=3)


def test_a_region_that_fails_is_left():
    def lab(recipes):
        return np.where(recipes[:, 3] > 60, np.nan, hill(recipes) * (1 + recipes[:, 3] / 300))

    history = played(design_of(mixture("ABC") + HEAT), lab, 16, 5)
    failed = [(history.states[history.generations == generation] == "failed").sum() for generation in range(1, 6)]
    assert failed[0] >= 5
    assert max(failed[-2:]) <= failed[0] / 2


def test_a_planted_channel_bias_does_not_change_the_best_catalyst():
    design = design_of(mixture("ABC") + '<covariate name="Channel"/>')
    history = measured(design, hill, 48)
    best = history.ranking[0]
    channels = (np.arange(48) - best) % 4
    bias = np.array([-8, 0, 8, 0])[channels, None]
    biased = replace(history, responses=history.responses + bias, covariates={"Channel": channels.astype(object)})
    assert biased.ranking[0] != best
    assert drain(fit_surrogate(biased)).fitness(history.recipes).argmax() == best


def test_drift_that_a_reference_reveals_is_kept_apart():
    first = measured(design_of(mixture("ABC")), hill, 40)
    good = first.ranking[:20]
    later = np.vstack([first.recipes[good[:1]], np.delete(first.recipes, good, axis=0)])
    history = first.rows(good).followed_by(later, hill(later) + 30)
    expected = drain(fit_surrogate(history)).fitness(first.recipes)
    assert np.corrcoef(expected, hill(first.recipes))[0, 1] > 0.98


def test_descriptors_tell_of_an_option_never_tried():
    order = [3, 7, 0, 5, 1, 6, 2, 4]
    options = "".join(
        f'<option name="{name}"><descriptor name="size" value="{size}"/></option>'
        for name, size in zip("abcdefgh", order, strict=True)
    )
    design = design_of(f'<condition name="C"><choice name="Ligand">{options}</choice>{elements("T")}</condition>')
    history = measured(design, lambda recipes: np.take(order, recipes[:, 0].astype(int)) * 10.0, 40)
    surrogate = drain(fit_surrogate(history.rows(history.recipes[:, 0] != 3)))
    assert surrogate.fitness(np.array([[3, 50.0]])) == pytest.approx(50, abs=4)


def test_intervals_hold_about_nine_measurements_in_ten():
    design = design_of(
        mixture("ABC") + HEAT, RESPONSES + '<objective goal="maximize" formula="Conversion * Selectivity"/>'
    )
    rng = np.random.default_rng(1)
    everything = measured(
        design,
        lambda recipes: np.column_stack([hill(recipes), 20 + recipes[:, 3]]) + rng.normal(0, 2, (len(recipes), 2)),
        600,
    )
    predictions = drain(fit_surrogate(everything.rows(slice(100)))).predict(everything.recipes[100:])
    for name, (_, low, high) in predictions.items():
        values = everything.outcomes[name][100:]
        assert 0.83 < np.mean((low <= values) & (values <= high)) < 0.98, name


def test_the_same_seed_gives_the_same_proposal_on_any_number_of_cores(monkeypatch):
    history, found = measured(design_of(mixture("ABCD") + HEAT), hill, 700), []
    for cores in "12":
        monkeypatch.setenv("NUMBA_NUM_THREADS", cores)
        proposal = propose(history, 6)
        found.append(np.column_stack([proposal.recipes, *proposal.predictions["Yield"]]))
    np.testing.assert_array_equal(*found)


def test_a_small_design_runs_out_with_no_repeat_and_says_so():
    history = History.of(
        design_of(f'<condition name="C">{elements("T", step=20)}{choice("Solvent", "abcdef")}</condition>')
    )
    for generation, expected in enumerate([10, 10, 10, 6]):
        proposal = propose(history, 10)
        assert len(proposal.recipes) == expected
        history = history.followed_by(proposal.recipes, proposal.recipes.sum(axis=1) if generation != 1 else None)
    assert len(history.tried) == 36
    assert "only 6 untried" in proposal.remarks[0]
    with pytest.raises(SoftCombiError, match="no untried"):
        propose(history, 1)


def test_a_first_generation_tries_every_option_evenly_and_shows_its_progress():
    design, steps = (
        design_of(
            f'<condition name="C">{choice("Metal", "abcdefgh")}{choice("Gas", "wxyz")}{elements("T")}</condition>'
        ),
        [],
    )
    recipes = propose(History.of(design), 16, watch=lambda progress: steps.append(progress.detail)).recipes
    assert np.bincount(recipes[:, 0].astype(int)) == pytest.approx([2] * 8, abs=1)
    assert np.bincount(recipes[:, 1].astype(int)) == pytest.approx([4] * 4, abs=1)
    assert any(isinstance(step, SearchStep) for step in steps)


@pytest.mark.parametrize(
    "values", [np.zeros(8), np.arange(8) * 1e-12, np.arange(8) * 1e12, np.array([0, 0, 0, 0, 0, 0, 0, 1e6])]
)
def test_odd_results_still_give_a_generation(values):
    proposal = propose(measured(design_of(mixture("ABC")), lambda _: values, 8), 5)
    assert len(set(recipe_keys(proposal.recipes))) == 5
    assert np.isfinite(proposal.predictions["Yield"]).all()


def test_earlier_data_from_far_outside_the_bounds_still_gives_predictions():
    done = np.array([[10, 90, 1e12], [20, 80, 2e12], [30, 70, 5e11], [40, 60, 20], [50, 50, 30]])
    proposal = propose(History.of(design_of(mixture("AB") + HEAT), done, done[:, 0]), 5)
    assert len(proposal.recipes) == 5
    assert np.isfinite(proposal.predictions["Yield"]).all()
