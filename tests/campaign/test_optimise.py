import numpy as np
import pandas as pd
import pytest

from softcombi_gui import SoftCombiError, optimise
from softcombi_gui.campaign.optimise import optimising
from softcombi_gui.rehearsal.labs import lab_for
from tests.design.designs import choice, design_of, elements, mixture
from tests.design.plain_legality import is_legal

LINE = f'<condition name="C">{elements("x", 0, 1, 0.001)}{elements("y", 0, 1, 0.001)}</condition>'
TWO = '<response name="A"/><response name="B"/>'
SEARCHERS = ["de", "ga", "sa"]


def aim(goal, formula="A", more=""):
    return f'<objective goal="{goal}" formula="{formula}" {more}/>'


@pytest.mark.parametrize("method", SEARCHERS)
def test_a_searcher_finds_the_published_optimum(method):
    lab = lab_for("odhp")
    found = optimise(lab.design, lab.truth, method, arrays=True)
    assert found.value == pytest.approx(7.558, abs=0.005)
    assert sum(found.recipe.values()) == pytest.approx(100)


@pytest.mark.parametrize("method", [*SEARCHERS, "guided", "classic"])
def test_the_function_sees_only_legal_recipes_and_no_more_than_the_budget(method):
    lab, seen, budget = lab_for("gold"), [], 200 if method in SEARCHERS else 14

    def watched(recipes):
        seen.extend(recipes.copy())
        answer = lab.truth(recipes)
        recipes[:] = -1  # a careless function harms nothing
        return answer

    found = optimise(lab.design, watched, method, evaluations=budget, arrays=True)
    assert 0.85 * budget <= found.evaluations == len(seen) <= budget
    assert all(is_legal(lab.design, recipe) for recipe in seen)
    assert found.value == pytest.approx(lab.truth(np.array(seen)).prod(axis=1).max() / 100)


def test_a_model_finds_a_costly_optimum_in_few_evaluations():
    design = design_of(LINE)
    found = optimise(design, lambda r: -((r.x - 0.3) ** 2) - (r.y - 0.8) ** 2, "guided", evaluations=24)
    assert found.recipe == pytest.approx({"x": 0.3, "y": 0.8}, abs=0.03)


@pytest.mark.parametrize("form", [tuple, dict, pd.DataFrame, np.array])
def test_a_table_goes_in_and_columns_come_out_in_any_form(form):
    design = design_of(
        f'<condition name="C">{choice("Salt", "uv")}{elements("x")}</condition>', TWO + aim("minimize", "A - B")
    )

    def function(recipes):
        a, b = abs(recipes["x"] - 40), 5.0 * (recipes["Salt"] == "v")
        return (
            {tuple: (a, b), np.array: np.column_stack([a, b])}.get(form)
            if form in (tuple, np.array)
            else form({"B": b, "A": a})
        )

    table = optimise(design, function, evaluations=1000).table
    assert table.to_dict("records") == [{"Salt": "v", "x": 40, "A": 0, "B": 5, "Objective": -5}]


@pytest.mark.parametrize("method", SEARCHERS)
def test_a_limit_holds_even_where_no_first_recipe_meets_it(method):
    design = design_of(LINE, TWO + aim("maximize") + '<limit response="B" max="0.01"/>')
    found = optimise(design, lambda r: (r.x + 2 * r.y, r.x + r.y), method)
    assert found.meets_limits
    assert found.value == pytest.approx(0.02, abs=0.003)


def test_a_limit_that_nothing_meets_is_reported_with_the_nearest_miss():
    design = design_of(LINE, TWO + aim("maximize") + '<limit response="B" max="-1"/>')
    found = optimise(design, lambda r: (r.x, r.x), evaluations=2000)
    assert not found.meets_limits
    assert found.recipe["x"] == 0


def test_a_target_is_approached():
    design = design_of(LINE, TWO + aim("target", more='value="0.25"'))
    assert optimise(design, lambda r: (r.x**2, r.y), evaluations=2000).recipe["x"] == 0.5


def test_several_objectives_give_the_whole_of_a_hollow_front():
    design = design_of(LINE, TWO + aim("minimize") + aim("minimize", "B"))
    front = optimise(design, lambda r: (r.x, 1 - r.x**2 + r.y)).table
    assert front["y"].median() < 0.01
    assert np.diff([0, *sorted(front["x"]), 1]).max() < 0.08
    assert front.sort_values("A")["B"].is_monotonic_decreasing


@pytest.mark.parametrize("method", SEARCHERS)
def test_progress_is_in_the_objectives_units_and_failures_are_avoided(method):
    design, steps = design_of(LINE, TWO + aim("minimize")), []
    found = optimise(design, lambda r: ((r.x + 5).where(r.x >= 0.5), r.y), method, evaluations=3000, watch=steps.append)
    assert found.value == pytest.approx(5.5, abs=0.002)
    assert (steps[-1].detail.best, steps[-1].detail.quantity) == (found.value, "A")
    assert (steps[-1].done, steps[-1].total) == (found.evaluations, 3000)


def test_annealing_stops_at_a_target_in_the_objectives_units():
    design = design_of(LINE, TWO + aim("minimize"))
    found = optimise(design, lambda r: (r.x + r.y + 5, r.y), "sa", target=5.01)
    assert found.value <= 5.01
    assert found.evaluations < 10_000


def test_a_start_is_kept_and_a_seed_repeats():
    design, start = design_of(mixture("abc", 0.1)), pd.DataFrame({"a": [12.3], "b": [45.6], "c": [42.1]})
    assert (
        optimise(design, lambda r: 1.0 * (r.a == 12.3), start=start, evaluations=40).recipe == start.iloc[0].to_dict()
    )
    runs = [optimise(design, lambda r: np.sin(r.a * r.b), evaluations=200, seed=seed).recipe for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


def test_a_job_that_is_closed_calls_the_function_no_more():
    calls = []
    job = optimising(design_of(LINE), lambda r: calls.append(len(r)) or r.x)
    next(job)
    job.close()
    assert sum(calls) < 100


@pytest.mark.parametrize(
    ("function", "options", "words"),
    [
        (lambda r: 1.0, {}, "whole table at once"),
        (lambda r: None, {}, "whole table at once"),
        (lambda r: r.x[:3], {}, "did not return Yield for each"),
        (lambda r: {"yield": r.x}, {}, "gave no 'Yield'"),
        (lambda r: r.x * np.nan, {"evaluations": 100}, "no usable result"),
        (lambda r: r.x, {"method": "pso"}, "'de', 'ga', 'sa'"),
        (lambda r: r.x, {"sheme": "rand"}, "Did you mean 'scheme'"),
        (lambda r: r.x, {"size": 50, "evaluations": 20}, "does not fit"),
    ],
)
def test_a_mistake_is_explained(function, options, words):
    with pytest.raises(SoftCombiError, match=words):
        optimise(design_of(LINE), function, **options)
