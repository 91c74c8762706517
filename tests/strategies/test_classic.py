import json
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from softcombi_gui.design.files import parse_design
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.jobs import drain
from softcombi_gui.models.registry import MODELS
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.rehearsal.labs import lab_for
from softcombi_gui.search.moves import is_legal, sample
from softcombi_gui.search.selection import Rule
from softcombi_gui.strategies.classic.fitness import FitnessEvaluator
from softcombi_gui.strategies.classic.settings import ClassicSettings
from softcombi_gui.strategies.generation import propose_generation
from softcombi_gui.strategies.request import Request

NETWORK = ModelSpec(kind="perceptron", layers=(6,), trainer="momentum", epochs=100, penalty=0)
QUICK = ModelSpec(kind="radial-basis", penalty=0.001)


def square(goal="minimize", step="0.01", more=""):
    elements = "".join(f'<element name="{name}" min="0" max="1" step="{step}"/>' for name in "ab")
    aim = f'<response name="y"/><objective goal="{goal}" formula="y"/>{more}'
    return parse_design(f'<design><condition name="c">{elements}</condition>{aim}</design>')


def bowl(recipes):
    return ((recipes - [0.3, 0.8]) ** 2).sum(axis=1) - 5


def propose(history, size=16, spec=QUICK, memory=None, seed=0, watch=None, **settings):
    """The memory goes through JSON, as it does in a campaign."""
    memory = json.loads(json.dumps(memory or {}, allow_nan=False))
    request = Request(size=size, strategy="classic", settings={"first_generations": 3} | settings)
    return drain(propose_generation(history, request, spec, [seed, len(history)], memory), watch)


def play(design, lab, generations, **options):
    history, proposal = History.of(design), None
    for _ in range(generations):
        proposal = propose(history, memory=proposal and proposal.memory, **options)
        history = history.followed_by(proposal.recipes, lab(proposal.recipes))
    return history, proposal


def assert_legal_and_new(history, count):
    assert is_legal(compile_design(history.design), history.recipes).all()
    assert len(set(recipe_keys(history.recipes))) == len(history) == count


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"use_model": False},
        {"crossover": "blend", "mutation": "non-uniform", "internal_growth": "linear"},
        {"preset": "thesis", "spec": NETWORK},
        {"preset": "thesis", "retraining": "keep-retrained", "spec": NETWORK},
        *({"selection": rule, "survival": rule} for rule in get_args(Rule)),
    ],
    ids=str,
)
def test_it_minimises_a_negative_fitness(settings):
    history, _ = play(square(), bowl, 5, **settings)
    assert_legal_and_new(history, 80)
    first, last = (np.median(history.responses[history.generations == number] + 5) for number in (1, 5))
    assert last < first / 4
    assert history.responses.min() + 5 < 0.003


@pytest.mark.parametrize("kind", MODELS)
def test_any_model_can_drive_it(kind):
    history, proposal = play(square(), bowl, 2, spec=ModelSpec(kind=kind))
    assert history.fitness[16:].mean() > history.fitness[:16].mean()
    value, low, high = proposal.predictions["y"]
    assert (low < value).all() and (value < high).all()


@pytest.mark.parametrize("settings", [{}, {"preset": "thesis", "spec": NETWORK}, {"use_model": False}], ids=str)
def test_a_nested_design_gives_legal_generations(settings):
    lab = lab_for("gold")
    assert_legal_and_new(play(lab.design, lab.truth, 3, **settings)[0], 48)


def test_a_small_design_is_used_up_without_a_repeat():
    history, last = play(square(step="0.2"), bowl, 3, size=13)
    assert_legal_and_new(history, 36)
    assert len(last.recipes) == 10


def test_the_first_generation_is_the_most_diverse_of_several():
    def spread(count, seed):
        apart = squareform(pdist(propose(History.of(square()), seed=seed, first_generations=count).recipes))
        return np.sort(apart)[:, 1].mean()

    assert all(spread(30, seed) >= spread(1, seed) for seed in range(5))
    assert np.mean([spread(30, seed) - spread(1, seed) for seed in range(5)]) > 0.02


def test_the_thesis_preset_is_its_published_settings_and_yields_to_a_given_one():
    thesis = ClassicSettings(preset="thesis")
    assert (thesis.mutation_probability, thesis.genes, thesis.alpha, thesis.parent_ratio) == (0.05, 1, 0.9, 0.1)
    assert (thesis.population(35), thesis.population(45), thesis.breedings(9)) == (50, 64, 1)
    assert ClassicSettings(preset="thesis", alpha=0.5).alpha == 0.5


@pytest.mark.parametrize(("growth", "bred"), [("fixed", 2), ("linear", 6), ("exponential", 8)])
def test_internal_generations_grow(growth, bred):
    steps = []
    history, _ = play(square(), bowl, 3, use_model=False)
    propose(
        history, internal_generations=2, internal_growth=growth, watch=lambda progress: steps.append(progress.detail)
    )
    assert [step.step for step in steps if hasattr(step, "searcher")] == list(range(bred + 1))  # 0 is the parents


def test_non_uniform_mutation_shrinks_towards_its_horizon():
    settings = ClassicSettings(mutation="non-uniform", horizon=10)
    assert [settings.reach(cycle) for cycle in (2, 5, 10, 50)] == pytest.approx([0.32, 0.125, 0.01, 0.01])


def test_the_whole_virtual_population_is_kept_and_settings_may_change():
    history, proposal = play(square(), bowl, 2, preset="thesis", spec=NETWORK, virtual_population=40)
    population = np.array(proposal.memory["population"])
    assert len(population) == 40
    assert set(recipe_keys(proposal.recipes)) < set(recipe_keys(population))
    later = propose(history, 5, memory=proposal.memory, reduction=0.5, genes=2)
    assert len(later.memory["population"]) == 10
    assert (proposal.settings["genes"], later.settings["genes"]) == (1, 2)


def test_with_no_perceptron_chosen_the_thesis_preset_searches_for_one():
    _, proposal = play(square(), bowl, 2, preset="thesis", spec=ModelSpec())
    assert proposal.memory["model"]["spec"]["trainer"] in ("backpropagation", "momentum")


@pytest.mark.parametrize("retraining", ["keep-better", "keep-retrained"])
def test_retraining_that_does_harm_is_kept_only_when_asked_for(retraining):
    history, proposal = play(square(), bowl, 2, preset="thesis", spec=NETWORK)
    # The old network is right about the newest generation, and a rate this high can only spoil it.
    responses = np.r_[history.responses[:16, 0], proposal.predictions["y"].value][:, None]
    memory = {**proposal.memory, "model": {**proposal.memory["model"]}}
    memory["model"]["spec"] = {"kind": "perceptron", "trainer": "adam", "rate": 1, "epochs": 5}
    later = propose(replace(history, responses=responses), spec=NETWORK, memory=memory, retraining=retraining)
    assert (later.memory["model"]["network"] == memory["model"]["network"]) == (retraining == "keep-better")


def test_retraining_that_helps_is_kept():
    history, proposal = play(square(), bowl, 2, preset="thesis", spec=NETWORK)
    drifted = replace(history, responses=history.responses + (history.generations == 2)[:, None])
    later = propose(drifted, spec=NETWORK, memory=proposal.memory, preset="thesis")
    assert later.predictions["y"].value.mean() > -4.5


def test_measured_fitness_is_averaged_and_limits_and_failures_rank_last():
    design = square("maximize", more='<limit response="y" max="8"/>')
    recipes = np.array([[0, 0], [0, 0], [0.1, 0], [0.2, 0], [0.3, 0]])
    fitness = drain(FitnessEvaluator(History.of(design, recipes, np.array([2, 4, 9, np.nan, 2.5]))).evaluating(recipes))
    assert fitness[0] == fitness[1] == 3
    assert fitness[4] >= fitness[2] > fitness[3]


def test_earlier_data_off_the_steps_and_outside_the_bounds_is_bred_from():
    recipes = np.random.default_rng(0).uniform(-0.2, 1.2, (30, 2))
    proposal = propose(History.of(square(), recipes, bowl(recipes), 0), use_model=False)
    assert is_legal(compile_design(square()), proposal.recipes).all()
    assert np.median(bowl(proposal.recipes)) < np.median(bowl(recipes))


@pytest.mark.parametrize("preset", ["recommended", "thesis"])
def test_one_result_is_too_few_for_a_model_but_enough_to_go_on(preset):
    proposal = propose(History.of(square(), np.array([[0.5, 0.5]]), np.array([1.0])), preset=preset)
    assert len(proposal.recipes) == 16
    assert "too few results for a model" in proposal.remarks[0]


def test_convergence_is_told_once_the_best_has_stood():
    history, remarks = History.of(square("maximize")), []
    for seed, best in enumerate([5, 10, 9, 10.01, 8]):
        recipes = sample(compile_design(history.design), 2, np.random.default_rng(seed))
        history = history.followed_by(recipes, np.array([0, best]))
        remarks.append(" ".join(propose(history, use_model=False).remarks))
    assert remarks[:4] == [""] * 4
    assert "converged: no clear gain since generation 2" in remarks[4]
