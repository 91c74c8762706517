"""What is already known, in the model: related sources, hunches, molecules and the elements' properties."""

from dataclasses import replace

import numpy as np
import periodictable
import pytest
from scipy.stats import norm, rankdata

from softcombi_gui import build as b
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.related import RelatedSource
from softcombi_gui.jobs import drain
from softcombi_gui.models.gp.embeddings import property_embedding
from softcombi_gui.models.gp.molecules import fingerprint_embedding
from softcombi_gui.models.gp.sources import normal_scores
from softcombi_gui.models.related import trust
from softcombi_gui.models.surrogate import fit_surrogate
from softcombi_gui.search.moves import sample
from tests.models.test_priors import without
from tests.strategies.test_guided import propose
from tests.strategies.test_hazards import BOX, aims, design_of, peak

DESIGN = design_of(BOX, aims())
AIMS = [b.response("Y"), b.objective(goal="maximize", formula="Y")]


def source(name, lab, seed=1):
    recipes = sample(compile_design(DESIGN), 80, np.random.default_rng(seed))
    return RelatedSource(name, recipes, lab(recipes)[:, None])


def knowing(history, *sources):
    return replace(history, related={each.name: each for each in sources})


def own(count):
    recipes = sample(compile_design(DESIGN), count, np.random.default_rng(0))
    return History.of(DESIGN, recipes, peak(recipes))


def noise(recipes):
    return np.random.default_rng(2).normal(size=len(recipes))


def test_normal_scores_are_scipys():
    values = np.array([3.0, 1, 1, 9999, 2])
    scores = norm.ppf((rankdata(values) - 0.5) / 5)
    assert normal_scores(values) == pytest.approx((scores - scores.mean()) / scores.std())


def test_a_source_on_another_scale_shapes_the_first_generation():
    related = source("Last year", lambda recipes: 1000 + 50 * peak(recipes + 4) ** 2)
    assert peak(propose(knowing(History.of(DESIGN), related), 4).recipes).max() > 0.8
    assert peak(propose(History.of(DESIGN), 4).recipes).max() < 0.6


def test_a_source_improves_predictions_from_few_results():
    others = sample(compile_design(DESIGN), 200, np.random.default_rng(5))

    def fit(history):
        return np.corrcoef(drain(fit_surrogate(history)).fitness(others), peak(others))[0, 1]

    assert fit(knowing(own(6), source("Last year", peak))) > max(0.8, fit(own(6)) + 0.15)


def test_a_good_source_is_trusted_and_a_misleading_one_is_not():
    found = trust(drain(fit_surrogate(knowing(own(16), source("good", peak), source("noise", noise, 3)))))
    assert found["good"] > 0.5 > 0.2 > found["noise"]
    assert trust(drain(fit_surrogate(knowing(own(16), source("reversed", lambda x: -peak(x)))))) == {"reversed": 0}


def with_hunch(hunch, goal="maximize"):
    options = [b.option(f"L{n}", hunch=hunch if n == 7 else None) for n in range(12)]
    factors = b.condition("C", b.choice("Ligand", options), b.element("T", min=0, max=100, step=1))
    return b.design(factors, b.response("Y"), b.objective(goal=goal, formula="Y"))


def test_hunches_shape_the_first_generation():
    proposal = propose(History.of(with_hunch("promising")), 2)
    assert proposal.recipes[0, 0] == 7
    assert [reason.split()[0] for reason in proposal.reasons] == ["Promising,", "Spreads"]
    assert 7 not in propose(History.of(with_hunch("unlikely")), 10).recipes[:4, 0]


@pytest.mark.parametrize("goal", ["maximize", "minimize"])
def test_a_hunch_counts_until_results_overrule_it(goal):
    recipes = np.array([[ligand, heat] for ligand in (0, 1, 2, 7) for heat in (20, 50, 80)], float)
    sign = 1 if goal == "maximize" else -1
    history = History.of(with_hunch("promising", goal), recipes, sign * (recipes[:, 1] - 30 * (recipes[:, 0] == 7)))
    pair = np.array([[7, 50], [9, 50.0]])
    assert np.diff(drain(fit_surrogate(history.rows(slice(9)))).fitness(pair)) < -3
    assert np.diff(drain(fit_surrogate(history)).fitness(pair)) > 10


def test_an_untried_molecule_is_expected_to_act_like_its_relatives():
    smiles = ["CCO", "CCCO", "Cc1ccccc1", "CCc1ccccc1", "CCCCO", "CCCc1ccccc1"]
    options = [b.option(f"S{n}", smiles=each) for n, each in enumerate(smiles)]
    design = b.design(b.condition("C", b.choice("Solvent", options), b.element("T", min=0, max=100, step=1)), AIMS)
    done = np.array([[solvent, heat] for solvent in range(4) for heat in (20, 50, 80)], float)
    history = History.of(design, done, 20 + 40 * (done[:, 0] >= 2) + done[:, 1] / 10)
    pair = np.array([[4, 50], [5, 50.0]])
    assert np.diff(drain(fit_surrogate(history)).fitness(pair)) > 3
    assert abs(np.diff(drain(fit_surrogate(history, tuning=without("fingerprint"))).fitness(pair))) < 0.5


def test_an_option_with_no_structure_is_like_no_other():
    points = fingerprint_embedding(["CCO", "CCCO", "CCCCO", ""])
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    assert distances[3, :3] == pytest.approx(np.sqrt(2))
    assert distances[:3, :3].max() < 1.2


def test_elements_far_apart_in_the_table_may_be_alike_and_an_oxide_stands_for_its_metal():
    magnesium, scandium, platinum, palladium, magnesia = property_embedding(["Mg", "Sc", "Pt", "Pd", "MgO"])
    assert magnesia == pytest.approx(magnesium)
    assert np.linalg.norm(platinum - palladium) < np.linalg.norm(platinum - scandium) / 2


def test_fifty_additives_and_thirty_results_give_sound_intervals():
    names = [
        element.symbol for element in periodictable.elements if 19 <= element.number <= 69 and element.symbol != "Y"
    ]
    additives = b.section("Additives", [b.element(name, min=1, max=10, step=1) for name in names], select=2)
    design = b.design(b.compound("Catalyst", additives, b.element("Support", balance=True)), AIMS)
    held = []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        recipes = sample(compile_design(design), 230, rng)
        values = 20 + np.sqrt(recipes[:, :50]) @ rng.normal(0, 2, 50) + rng.normal(0, 0.5, 230)
        _, low, high = drain(fit_surrogate(History.of(design, recipes[:30], values[:30]))).predict(recipes[30:])["Y"]
        held.append(np.mean((low <= values[30:]) & (values[30:] <= high)))
    assert np.mean(held) > 0.85


def test_the_last_generation_does_not_explore():
    history = History.of(DESIGN, np.array([[60.0, 30, 45]]), np.array([1.0]))
    for seed in range(2):
        recipes = sample(compile_design(DESIGN), 6, np.random.default_rng(seed))
        history = history.followed_by(recipes, peak(recipes))
    usual, last = (propose(history, 8, settings=settings) for settings in ({}, {"generations_left": 1}))
    assert usual.remarks
    assert not last.remarks
    assert peak(last.recipes).mean() > peak(usual.recipes).mean()
