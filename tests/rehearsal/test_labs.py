import numpy as np
import pytest
from lxml import etree
from scipy.integrate import solve_ivp

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.design.files import parse_design
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import drain
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.rehearsal.kinetics import rate_matrix
from softcombi_gui.rehearsal.labs import lab_for, run_pending
from softcombi_gui.rehearsal.stand_ins import invented_lab, model_lab, table_lab
from softcombi_gui.search.moves import sample
from tests.design.designs import YIELD, design_of, elements, mixture

LINE = design_of(f'<condition name="C">{elements("x")}</condition>')


def drawn(design, count=500):
    return sample(compile_design(design), count, np.random.default_rng(0))


def edited(name, old, new):
    return parse_design(EXAMPLES[name].design_path.read_text("utf-8").replace(old, new))


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_has_a_picture_and_a_lab_with_something_to_find(name):
    lab = lab_for(name)
    recipes = drawn(lab.design)
    truth = lab.truth(recipes)
    fitness = History.of(lab.design, recipes, truth).fitness
    assert etree.parse(EXAMPLES[name].picture_path).getroot().get("viewBox") == "0 0 160 100"
    assert fitness.max() > 1.25 * np.median(fitness) > 0
    assert np.array_equal(lab.measure(recipes, np.random.default_rng(0)), truth) != EXAMPLES[name].made_up
    if EXAMPLES[name].made_up:
        assert ((truth >= 0) & (truth <= 100)).all()


def test_the_published_functions_give_the_published_values():
    assert lab_for("ridges").truth(np.array([[4.7, 7.2, 54.3, 16.1, 17.6]])) == pytest.approx(296.8, abs=0.05)
    # By hand: 66 × 0.3 × 0.3 × 0.4 = 2.376; the conversion adds -0.02 + 0.3, and the selectivity 0.4 - 0.02.
    assert lab_for("odhp").truth(np.array([[30.0, 30, 20, 15, 5]]))[0] == pytest.approx([2.656, 2.756])


@pytest.mark.parametrize("paraffin", ["pentane", "octane"])
def test_isomerisation_agrees_with_an_ode_solver(paraffin):
    lab = lab_for("isomerisation", paraffin=paraffin)
    recipes = drawn(lab.design, 5)
    matrices = rate_matrix(dict(zip(lab.design.columns, recipes.T, strict=True)), paraffin)
    for recipe, rates, found in zip(recipes, matrices, lab.truth(recipes), strict=True):
        linear, mono, di = solve_ivp(lambda _, y, k: k @ y, (0, recipe[-1]), [100, 0, 0], args=[rates], rtol=1e-8).y[
            :, -1
        ]
        assert found == pytest.approx([100 - linear, mono, di], abs=1e-3)


def test_longer_paraffins_react_faster_but_alike():
    recipes = drawn(lab_for("isomerisation").design)
    heptane, octane = (lab_for("isomerisation", paraffin=name).truth(recipes)[:, 0] for name in ("heptane", "octane"))
    assert (octane > heptane).all()
    assert np.corrcoef(heptane, octane)[0, 1] > 0.95


def test_a_lab_follows_an_edited_design_by_name():
    recipe = np.array([[30.0, 30, 20, 20, 0]])
    swapped = lab_for("odhp", edited("odhp", 'name="Fe"', 'name="Zn"'))
    assert swapped.truth(recipe) == pytest.approx(lab_for("odhp").truth(recipe))
    no_hydrogen = lab_for("isomerisation", edited("isomerisation", 'min="6"', 'min="0"'))
    failed, worked = no_hydrogen.truth(np.array([[1.0, 0, 520, 1], [1, 9, 520, 1]]))
    assert np.isnan(failed).all() and np.isfinite(worked).all()
    with pytest.raises(SoftCombiError, match="needs 'Temperature'"):
        lab_for("isomerisation", edited("isomerisation", '"Temperature"', '"Heat"'))


def test_an_example_campaign_is_measured_in_its_lab(tmp_path):
    campaign = Campaign.create(tmp_path / "a.softcombi", EXAMPLES["odhp"].design_path, seed=1, example="odhp")
    campaign.propose(5)
    assert (run_pending(campaign), run_pending(campaign)) == (5, 0)
    history = campaign.history()
    assert history.responses == pytest.approx(lab_for("odhp").truth(history.recipes), abs=1e-3)
    with pytest.raises(SoftCombiError, match="made from an example"):
        run_pending(Campaign.create(tmp_path / "b.softcombi", LINE))


def test_a_table_answers_with_the_mean_of_replicates_or_the_nearest_recipe():
    lab = table_lab(History.of(LINE, np.array([[10.0], [10], [60], [90]]), np.array([1, 3, 7, np.nan])))
    assert lab.truth(np.array([[10.0], [34], [36], [99]])).ravel() == pytest.approx([2, 2, 7, np.nan], nan_ok=True)
    assert "holds 3%" in lab.remarks[0]


def test_a_model_answers_with_the_trend_and_the_noise_of_its_results():
    recipes = drawn(LINE, 80)
    results = 20 + recipes / 2 + np.random.default_rng(0).normal(0, 2, recipes.shape)
    lab = drain(model_lab(History.of(LINE, recipes, results), ModelSpec(), 0))
    assert lab.truth(np.array([[20.0], [80]])).ravel() == pytest.approx([30, 60], abs=1.5)
    assert lab.noise == pytest.approx(2, rel=0.3)


def test_a_made_up_landscape_fits_any_design_and_changes_with_the_seed():
    design = lab_for("gold").design
    one, again, other = (invented_lab(design, seed).truth(drawn(design)) for seed in (0, 0, 1))
    assert np.array_equal(one, again) and not np.allclose(one, other)
    assert one.min() > 0 and one.max() < 100 and one.std() > 5


def test_a_made_up_landscape_is_not_held_to_limits_that_it_may_never_reach():
    lab = invented_lab(design_of(mixture("ABC"), YIELD + '<limit response="Yield" min="99"/>'), 0)
    assert not lab.design.limits
    assert "set aside" in lab.remarks[-1]
