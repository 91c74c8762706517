import numpy as np
import pytest

from softcombi_gui.design.linearising import linear_rules
from softcombi_gui.design.nodes.rules import FormulaRule
from softcombi_gui.design.problems import DesignError
from softcombi_gui.design.rules import breaks
from softcombi_gui.search.moves import all_recipes, fault, is_legal, sample
from tests.design.designs import choice, design_of, elements, mixture, space_of

BOX = f'<condition name="C">{elements("ab", 0.1, 10, 0.1)}</condition>'
LARGE = f'<compound name="M">{elements("ABCD", 1, 97, 0.1)}</compound>'
SUPPORTED = f'<condition name="C">{choice("Metal", ["Pt", "Pd", "Ni", "Co"])}{choice("On", "ABCDE")}</condition>'


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("a + b * 2 - 1", lambda a, b: a + b * 2 - 1),
        ("a ** 2 / b", lambda a, b: a**2 / b),
        ("min(a, b, 4) + max(-a, +b)", lambda a, b: np.minimum(np.minimum(a, b), 4) + b),
        ("abs(log(a)) * sqrt(b) + exp(-a)", lambda a, b: abs(np.log(a)) * b**0.5 + np.exp(-a)),
    ],
)
def test_every_operation_is_worked_out_as_numpy_does(formula, value):
    recipes = all_recipes(space_of(BOX))
    values = value(*recipes.T).round(9)
    legal = is_legal(space_of(f'{BOX}<rule formula="{formula}" min="3" max="5"/>'), recipes)
    assert legal.tolist() == ((values >= 3) & (values <= 5)).tolist()


@pytest.mark.parametrize(("low", "high"), [(2, 2), (1.95, 2.05), (20, 25)])
def test_a_narrow_ratio_in_a_mixture_leaves_many_different_recipes(low, high):
    space = space_of(mixture("ABCDE", step=0.5) + f'<rule formula="A / B" min="{low}" max="{high}"/>')
    recipes = sample(space, 200, np.random.default_rng(0))
    a, b = recipes[:, :2].T
    assert ((a >= low * b - 1e-9) & (a <= high * b + 1e-9)).all()
    assert len(np.unique(recipes[a > 0], axis=0)) > 120


def test_a_ratio_with_nothing_below_is_infinite_and_with_nothing_at_all_does_not_apply():
    recipes = np.array([[10, 0, 90], [0, 0, 100.0]])
    at_least, at_most = (space_of(mixture("ABC") + f'<rule formula="A / B" {end}="2"/>') for end in ("min", "max"))
    assert is_legal(at_least, recipes).tolist() == [True, True]
    assert is_legal(at_most, recipes).tolist() == [False, True]
    assert fault(at_most, recipes[0]) == "It breaks the rule on A / B."


def test_five_allowed_pairs_are_one_rule():
    wanted = {("Pt", "A"), ("Pt", "B"), ("Pd", "C"), ("Ni", "D"), ("Co", "E")}
    pairs = "".join(f'<pair first="{metal}" second="{support}"/>' for metal, support in wanted)
    space = space_of(f'{SUPPORTED}<allow first="Metal" second="On">{pairs}</allow>')
    metals, supports = (factor.option_names for factor in space.design.factors)
    assert {(metals[m], supports[s]) for m, s in all_recipes(space).astype(int)} == wanted
    assert fault(space, np.array([0.0, 4.0])) == "It breaks the table of pairs of Metal and On."


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (BOX + '<rule formula="a * b" min="101"/>', "No recipe is legal"),
        (mixture("ABCDEF") + '<rule formula="A * B" min="20000"/>', "No recipe is legal"),
        (LARGE + '<rule formula="A / B" min="3"/><rule formula="B / A" min="1"/>', "rule on B / A excludes"),
        (LARGE + '<rule formula="A / B" min="6"/><linear min="20"><term name="B"/></linear>', "rule on A / B excludes"),
        (LARGE + '<rule formula="100 * A / (A + B + C + D)" min="98"/>', "No recipe is legal"),
        (LARGE + '<rule formula="A + B" min="99"/>', "No recipe is legal"),
        (BOX + '<rule formula="a * b"/>', "neither min nor max"),
        (BOX + '<rule formula="a * c" max="1"/>', "not an element or a group"),
        (BOX + '<rule formula="Yield / a" max="1"/>', "Use a limit"),
        (BOX + '<rule formula="a ^ 2" max="1"/>', "for a power"),
        (SUPPORTED + '<allow first="Metal" second="On"><pair first="Au" second="A"/></allow>', "Metal has no 'Au'"),
        (SUPPORTED + '<allow first="Metal" second="Support"/>', "no choice or group 'Support'"),
    ],
)
def test_a_rule_that_cannot_be_kept_is_refused(body, words):
    with pytest.raises(DesignError, match=words):
        design_of(body)


@pytest.mark.parametrize("bounds", [{"min": "0.5"}, {"max": "1.5"}, {"min": "-1", "max": "0.3"}])
@pytest.mark.parametrize(
    ("formula", "is_linear"),
    [
        *((text, True) for text in ("A / B", "(A - t) / (B + 2 * C) / 2", "-(A / B) * 0.1", "A / 40 - 1 + t", "3 / A")),
        *((text, False) for text in ("A * B", "A / t", "A / (B - C)", "A / B + 1", "0 * (A / B)", "sqrt(A)")),
    ],
)
def test_the_linear_form_of_a_rule_excludes_the_same_recipes(formula, is_linear, bounds):
    condition = '<condition name="K"><element name="t" levels="-2 1 3" optional="true"/></condition>'
    space = space_of(mixture("ABC", step=10) + condition)
    recipes = all_recipes(space)
    rule = FormulaRule(formula=formula, **bounds)
    sums = linear_rules(space.design, rule)
    assert len(sums) == is_linear * len(bounds)
    if sums:
        broken = np.any([breaks(space.design, one, recipes) for one in sums], axis=0)
        np.testing.assert_array_equal(broken, breaks(space.design, rule, recipes))
