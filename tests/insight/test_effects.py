from dataclasses import replace

import numpy as np
import pytest

from softcombi_gui.design.space import compile_design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.frames import frame_recipes
from softcombi_gui.insight.adjustable import adjustables_of
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.perturbation import random_recipes
from softcombi_gui.insight.relaxation import with_continuous_amounts
from softcombi_gui.insight.whatif import nearest_legal, recipe_with
from softcombi_gui.rehearsal.labs import lab_for
from softcombi_gui.search.moves import is_legal
from tests.insight.planted import METALS, OXIDES, YIELD, choice, design_of, history_of, truth

ALLOY = design_of(
    '<compound name="Alloy">',
    *(f'<element name="{name}" min="0" max="100" step="5"/>' for name in "ABCD"),
    '</compound><forbid><present name="B" min="50"/><present name="C" min="20"/></forbid>',
    YIELD,
)


@pytest.fixture(scope="module")
def oxides():
    return Insight(history_of(OXIDES, truth, 150, noise=0.5))


def test_an_effect_curve_follows_the_truth(oxides):
    curve = oxides.effect("Temperature")
    bend = -7 * ((curve["value"] - 500) / 100) ** 2
    for column in ("predicted", "average"):
        assert np.std(curve[column] - bend) < 0.6
    assert (curve["low"] < curve["predicted"]).all() and (curve["predicted"] < curve["high"]).all()
    assert np.ptp(oxides.effect("Stirring")["average"]) < 1.5


def test_every_path_is_legal_but_for_the_steps_of_other_amounts_and_reaches_its_setting():
    space, rng = compile_design(lab_for("gold").design), np.random.default_rng(0)
    for adjustable in adjustables_of(space).values():
        settings = adjustable.settings(7)
        recipes, reached = adjustable.paths(random_recipes(space)[:10], settings, rng)
        flat = recipes.reshape(-1, space.width)
        is_amount = len(adjustable.columns) == 1 and space.mixed[adjustable.column]
        assert is_legal(with_continuous_amounts(space) if is_amount else space, flat).all()
        assert flat[:, space.mixed].sum(axis=1) == pytest.approx(100)
        assert not (flat > space.high).any()
        assert reached.mean() > 0.5
        wanted = np.tile(settings, (10, 1))[reached]
        if len(adjustable.columns) == 1:
            np.testing.assert_array_equal(recipes[reached][:, adjustable.column], wanted)
        else:
            np.testing.assert_array_equal(recipes[reached][:, adjustable.columns].argmax(axis=1), wanted)


def test_the_choice_of_support_is_a_factor_of_its_own():
    supports = "".join(f'<element name="{name}" min="50" max="99" step="1"/>' for name in ("SiO2", "TiO2", "MgO"))
    metal = '<element name="Pt" min="1" max="50" step="1"/>'
    design = design_of(
        f'<compound name="C">{metal}<section name="Support" select="1">{supports}</section></compound>', YIELD
    )
    insight = Insight(history_of(design, lambda table: 10 * (table["TiO2"] > 0), 60, noise=0.3))
    top = insight.importance().iloc[0]
    assert (top["factor"], top["finding"], top["importance"]) == ("Support", "matters", pytest.approx(10, abs=1.5))
    assert insight.effect("Support").set_index("value")["predicted"].idxmax() == "TiO2"


def test_a_triangle_holds_just_the_legal_mixtures_and_finds_the_peak():
    peak = lambda table: -((table["A"] - 60) ** 2 + (table["B"] - 30) ** 2 + 4 * table["D"] ** 2) / 300  # noqa: E731
    table = Insight(history_of(ALLOY, peak, 150, noise=0.1)).ternary("A", "B", "C")
    pool = int(100 - table["D"][0])
    legal = {(b, c) for b in range(0, pool + 1, 5) for c in range(0, pool + 1 - b, 5) if b < 50 or c < 20}
    assert set(zip(table["B"], table["C"], strict=True)) == legal
    top = table.loc[table["predicted Yield"].idxmax()]
    assert (top["A"], top["B"]) == pytest.approx((60, 30), abs=5)


def test_a_triangle_makes_room_for_three_that_the_best_recipe_lacks(oxides):
    table = oxides.ternary("Ba", "Zr", "Cu")
    assert is_legal(oxides.space, frame_recipes(OXIDES, table)).all()
    assert (table[["Ba", "Zr", "Cu"]] > 0).all(axis=1).sum() > 50


def test_a_contour_changes_only_its_two_conditions(oxides):
    table = oxides.contour("Temperature", "Stirring")
    assert len(table) == 21 * 17
    assert len(table[METALS].drop_duplicates()) == 1
    assert table.loc[table["predicted Yield"].idxmax(), "Temperature"] == pytest.approx(500, abs=20)


def test_the_other_components_give_way_in_proportion():
    space, start = compile_design(ALLOY), np.array([20.0, 40, 20, 20])
    assert list(recipe_with(space, start, {"A": 60})) == [60, 20, 10, 10]
    assert list(nearest_legal(space, start, 0, 51, locked=[3])) == [50, 20, 10, 20]
    assert list(nearest_legal(space, start, 0, 100, locked=[3])) == [80, 0, 0, 20]
    assert list(nearest_legal(space, start, 1, 70, locked=[2])[1:3]) == [45, 20]


def test_what_if(oxides):
    without, with_la = (oxides.what_if({"La": amount}, start="G1-01") for amount in (None, 30))
    assert (without["La"][0], with_la["La"][0], with_la[METALS].sum(axis=1)[0]) == (0, 30, 100)
    assert with_la["predicted Yield"][0] > without["predicted Yield"][0]
    assert oxides.what_if({}, start="G1-07")["id"][0] == "G1-07"


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda insight: insight.what_if({"La": 90}), "No legal recipe has La = 90"),
        (lambda insight: insight.what_if({"La": "lots"}), "not a number"),
        (lambda insight: insight.what_if({}, start="G9-01"), "no experiment 'G9-01'"),
        (lambda insight: insight.effect("temperature"), "Did you mean 'Temperature'"),
        (lambda insight: insight.best(of="yeild"), "Did you mean 'Yield'"),
        (lambda insight: insight.ternary("La", "Ca", "Stirring"), "not all elements of one compound"),
        (lambda insight: insight.contour("La", "La"), "same factor twice"),
        (lambda insight: Insight(insight.history.rows([0])).importance(), "too few results"),
    ],
)
def test_mistakes_are_explained(oxides, ask, message):
    with pytest.raises(SoftCombiError, match=message):
        ask(oxides)


UNEVEN_STEPS = design_of(
    """<compound name="C">
      <element name="Ni" min="20" max="70" step="2"/><element name="Mg" min="10" max="60" step="2"/>
      <element name="Binder" min="5" max="30" step="0.1"/><element name="S" min="0" max="1.9" step="0.1"/>
    </compound>""",
    YIELD,
)


def test_a_curve_is_smooth_where_only_a_trace_of_poison_could_make_the_steps_add_up():
    insight = Insight(history_of(UNEVEN_STEPS, lambda table: table["Ni"] - 10 * table["S"], 80, noise=0.1))
    curve = insight.effect("Binder")
    assert len(curve) > 15
    for column in ("predicted", "average"):
        assert np.count_nonzero(np.diff(np.sign(np.diff(curve[column])))) <= 1


@pytest.mark.parametrize("seed", range(4))
def test_the_largest_effect_in_a_mixture_is_proven(seed):
    table = Insight(history_of(UNEVEN_STEPS, lambda table: 2 * table["Ni"] + table["Mg"], 50, seed)).importance()
    assert list(table["finding"][:2]) == ["matters", "matters"]


def test_what_the_design_now_holds_fixed_is_still_weighed():
    def design(heat, potassium, *gases):
        return design_of(
            f'<compound name="C"><element name="K" min="0" {potassium} step="1"/>',
            '<element name="Fe" min="80" max="100" balance="true"/></compound>',
            f'<condition name="R"><element name="T" {heat}/><element name="P" min="1" max="9" step="1"/>',
            f'<element name="Flow" levels="3"/>{choice("Gas", *gases)}</condition>',
            YIELD,
        )

    def answer(table):
        return table["T"] / 10 + 2 * table["K"] + 15 * (table["Gas"] == "Steam")

    history = history_of(design('min="300" max="500" step="20"', 'max="5"', "Air", "Steam"), answer, 74, noise=0.3)
    revised = replace(history, design=design('levels="400"', 'max="0"', "Air"), retired_options={"Gas": ["Steam"]})
    table = Insight(revised).importance().set_index("factor")
    assert list(table["finding"][["T", "K", "Gas", "Flow"]]) == ["matters"] * 3 + ["not varied"]
    assert list(table["importance"][["T", "K", "Gas"]]) == pytest.approx([20, 10, 15], abs=2.5)


def test_a_factor_that_a_rule_now_forbids_is_not_called_unvaried():
    history = history_of(ALLOY, lambda table: table["A"], 74)
    parts = "".join(f'<element name="{name}" min="0" max="100" step="5"/>' for name in "ABCD")
    barred = design_of(f'<compound name="Alloy">{parts}</compound><forbid><present name="D"/></forbid>', YIELD)
    assert Insight(replace(history, design=barred)).importance().set_index("factor")["finding"]["D"] != "not varied"
