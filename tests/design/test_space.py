import math
from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from scipy.optimize import milp

from softcombi_gui.design import feasibility, program
from softcombi_gui.design.checks import problems_of
from softcombi_gui.design.feasibility import obstacles
from softcombi_gui.design.grid import grid_of
from softcombi_gui.design.listing import solutions
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.design.objectives import on_front
from softcombi_gui.design.problems import DesignError
from softcombi_gui.design.program import Program
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.survey import reach, size
from softcombi_gui.design.xml import from_xml
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import drain
from softcombi_gui.search import moves
from tests.design.designs import choice, design_of, elements, mixture, nested_designs, space_of
from tests.design.plain_legality import is_legal


def values_of(design, factor):
    absent = 0.0 if design.in_compound(factor.name) else math.nan
    if factor.tag == "choice":
        return {*map(float, range(len(factor.options))), absent}
    grid = grid_of(factor, design.tops[factor.name])
    values = grid.levels or [grid.low + k * grid.step for k in range(int((grid.high - grid.low) / grid.step) + 1)]
    return {*map(float, values), absent}


@settings(max_examples=80)
@given(nested_designs(coarse=True))
def test_the_listing_the_kernel_and_the_integer_program_agree_with_brute_force(xml):
    design = from_xml(xml)
    assume(not problems_of(design))
    axes = [values_of(design, factor) for factor in design.factors]
    assume(math.prod(map(len, axes)) <= 1500)
    everything, space = np.array(list(product(*axes))), compile_design(design)
    legal = np.array([is_legal(design, recipe) for recipe in everything])
    assert (moves.is_legal(space, everything) == legal).all()
    assert sorted(recipe_keys(moves.all_recipes(space))) == sorted(recipe_keys(everything[legal]))
    assert bool(obstacles(design)) != legal.any()
    if 0 < legal.sum() <= 20:
        assert sorted(recipe_keys(np.array(list(solutions(space))))) == sorted(recipe_keys(everything[legal]))


@pytest.mark.parametrize(
    ("low", "high", "step"), [(0, 100, 0.1), (200, 600, 0.1), (0, 999, 0.1), (0, 1000, 1), (0, 0.03, 1e-5)]
)
def test_the_default_step_is_the_largest_power_of_ten_with_a_thousand_steps(low, high, step):
    factor = space_of(f'<condition name="C"><element name="T" min="{low}" max="{high}"/></condition>').factors[0]
    assert factor["step"] / factor["scale"] == step


def test_a_log_scale_has_three_digits_and_is_drawn_evenly_in_decades():
    space = space_of('<condition name="C"><element name="p" min="0.01" max="100" scale="log"/></condition>')
    values = moves.sample(space, 4000, np.random.default_rng(0))[:, 0]
    assert all(float(f"{value:.3g}") == value for value in values)
    assert np.histogram(np.log10(values), 4, (-2, 2))[0] == pytest.approx([1000] * 4, rel=0.1)


def test_log_scales_in_a_compound_are_solved_by_the_decade():
    traces = "".join(f'<element name="{name}" min="0.000001" max="1" scale="log"/>' for name in "ABC")
    space = space_of(f'<compound name="Mix">{traces}<element name="Rest" balance="true"/></compound>')
    assert len(Program(space.layout).upper) < 100
    assert moves.is_legal(space, next(solutions(space))[None]).all()


@pytest.mark.parametrize("levels", ["7", "1 2", "1 2 4", "1 2 3 5 7 9 10", "-5 0 5 6 7 20 33", "1 2 4 8 16"])
def test_the_integer_program_has_each_level_once(levels):
    space = space_of(f'<condition name="Process"><element name="T" levels="{levels}"/></condition>')
    for _ in range(2):
        assert sorted(recipe[0] for recipe in solutions(space)) == [float(level) for level in levels.split()]


def test_reach_takes_the_other_members_and_the_rules_into_account():
    members = elements("A", 70) + elements("B", 5) + elements("C") + elements("D", 40, more='optional="true"')
    body = f'<compound name="Mix">{members}</compound>'
    found = drain(reach(space_of(body + '<linear max="21"><term name="C" factor="2"/></linear>')))
    assert found == {"A": (70, 95), "B": (5, 30), "C": (1, 10), "D": None}


def test_size_is_exact_when_small_and_close_when_large():
    assert size(space_of(mixture("ABC", step=10))).exact == math.comb(12, 2)
    assert size(space_of(mixture("ABCDEFGH"))).log10 == pytest.approx(math.log10(math.comb(107, 7)), abs=0.01)
    assert size(space_of(mixture("ABCD", step=0.01))).log10 == pytest.approx(math.log10(math.comb(10003, 3)), abs=0.1)


def test_a_recipe_reads_as_a_formula():
    support = f'<section name="Support">{elements(["ZrO2"])}</section>'
    compound = f'<compound name="Mix">{elements(["Au", "Ni", "Fe"])}{support}</compound>'
    design = design_of(compound + f'<condition name="C">{choice("Method", ["Dry", "Wet"])}</condition>')
    assert recipe_text(design, np.array([48, 8, 0, 44, 1.0])) == "Au₄₈Ni₈/ZrO₂, Wet"


def test_the_front_is_what_nothing_beats():
    gains = np.random.default_rng(0).integers(0, 8, (200, 3)).astype(float)
    beaten = [((gains >= row).all(axis=1) & (gains > row).any(axis=1)).any() for row in gains]
    assert (on_front(gains) != beaten).all()


def test_a_design_is_judged_by_the_work_it_takes_and_not_by_the_clock(monkeypatch):
    weights = np.random.default_rng(0).integers(1, 100, (3, 18))
    names = [f"X{n}" for n in range(18)]
    body = '<condition name="C">' + "".join(f'<element name="{name}" levels="0 1"/>' for name in names) + "</condition>"
    for row in weights:
        terms = "".join(f'<term name="{name}" factor="{weight}"/>' for name, weight in zip(names, row, strict=True))
        body += f'<linear min="{row.sum() // 2}" max="{row.sum() // 2}">{terms}</linear>'
    options = []
    monkeypatch.setattr(program, "milp", lambda *args, **more: options.append(more["options"]) or milp(*args, **more))
    monkeypatch.setattr(feasibility, "EFFORT", 3)
    with pytest.raises(DesignError, match="Could not decide"):
        design_of(body)
    assert options
    assert not any("time_limit" in each for each in options)
