"""Whatever the design, the holds and the list, each strategy proposes only what an independent judge allows."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.design.files import parse_design
from softcombi_gui.design.rebuilding import changed
from softcombi_gui.design.rules import keeps_rules
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.frames import frame_recipes, recipe_frame
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.search import moves
from tests.design.designs import nested_designs
from tests.design.plain_legality import is_legal


def drawn(xml, rng):
    """The design and some of its recipes, and recipes that keep all but its rules."""
    try:
        design = parse_design(xml)
        legal = moves.sample(compile_design(design), 30, rng)
    except SoftCombiError:
        assume(False)
    return design, legal, moves.sample(compile_design(changed(design, rules=())), 30, rng)


def holds_around(design, recipes, rng):
    """Holds that the first recipe keeps, and for each the test of a value."""
    holds, tests = {}, {}
    first, second = recipe_frame(design, recipes[:2]).replace({np.nan: None}).to_dict("records")
    for name in rng.choice(list(design.columns), min(len(design.columns), 2), replace=False).tolist():
        values = [first[name], second[name]]
        if rng.random() < 0.4 and all(isinstance(value, float) for value in values) and any(values):
            holds[name] = low, high = min(values), max(values)
            tests[name] = lambda value, low=low, high=high: value is not None and low <= value <= high
        elif design.in_compound(name) or 0 not in values:
            values = values[: rng.integers(1, 3)]
            holds[name] = values if len(values) > 1 else values[0]
            tests[name] = values.__contains__
    return holds, tests


@settings(max_examples=120)
@given(nested_designs(formulas=True))
def test_the_kernels_and_the_judge_agree_on_formulas_and_pairs(xml):
    rng = np.random.default_rng(0)
    design, legal, others = drawn(xml, rng)
    space = compile_design(design)
    for recipes in (legal, moves.mutate(space, legal, rng, genes=2), moves.repair(space, others, legal, rng)):
        assert all(is_legal(design, recipe) for recipe in recipes)
    verdicts = [is_legal(design, recipe) for recipe in others]
    assert moves.is_legal(space, others).tolist() == keeps_rules(design, others).tolist() == verdicts


@pytest.mark.parametrize("strategy", ["guided", "classic"])
@settings(max_examples=40)
@given(nested_designs(formulas=True), st.integers(0, 1000), st.booleans())
def test_proposals_keep_the_design_the_holds_and_the_list(strategy, xml, seed, from_list):
    rng = np.random.default_rng(seed)
    design, legal, others = drawn(xml, rng)
    listed = np.vstack([legal, others])
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore", category=UserWarning):
        campaign = Campaign.create(Path(folder) / "a.softcombi", design, seed=seed)
        seen = []
        for generation in range(3):
            holds, tests = holds_around(design, legal[2 * generation :], rng) if generation != 1 else ({}, {})
            more = {"candidates": recipe_frame(design, listed)} if from_list else {}
            more |= {"near": "best", "near_count": 2} if generation == 2 and seen else {}
            try:
                rows = campaign.propose(4, strategy=strategy, hold=holds, **more)
            except SoftCombiError as error:
                # The holds were made for a legal recipe, so they can only have run out, or asked too much of a solver.
                assert "no untried recipes" in error.cause or "No legal recipe could be found" in error.cause
                continue
            recipes = frame_recipes(design, rows)
            assert all(is_legal(design, recipe) for recipe in recipes)
            for name, test in tests.items():
                assert all(map(test, rows[name].astype(object).replace({np.nan: None}))), (name, holds)
            assert not from_list or set(recipe_keys(recipes)) <= set(recipe_keys(listed))
            seen += recipe_keys(recipes)
            campaign.record(rows[["id"]].assign(Yield=rng.random(len(rows))))
        assert len(set(seen)) == len(seen)
