import numpy as np
import pytest

from softcombi_gui import EXAMPLES, Campaign, run_pending
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.reasons import comparisons
from tests.insight.planted import MIXTURE, OXIDES, REACTOR, YIELD, design_of


def recipe(temperature=500, **amounts):
    values = amounts | {"Temperature": temperature, "Stirring": 500}
    return [float(values.get(name, 0)) for name in OXIDES.columns]


RUN = np.array([recipe(La=50, Mn=50), recipe(Ca=50, Mn=50), recipe(400, La=30, W=70), recipe(600, Ca=70, W=30)])
PAST = History.of(OXIDES, RUN, [9, 1, 2, 3])


@pytest.mark.parametrize(
    ("proposed", "reason"),
    [
        (recipe(La=50, Mn=50), "Repeats G1-01 (best so far)"),
        (recipe(520, La=50, Mn=50), "Close to G1-01 (best so far): Temperature 520 °C"),
        (recipe(La=60, Mn=40), "Close to G1-01 (best so far): more La, less Mn; the most La so far"),
        (recipe(La=40, Mn=50, Ca=10), "Like G1-01 (best so far): adds Ca, less La; first test of La with Ca"),
        (recipe(Zr=50, Cu=50), "First test of Cu and Zr"),
        (recipe(590, Ca=70, W=30), "Nearest to G1-04"),
        (recipe(400, Ca=50, W=50), "No experiment is near it"),
    ],
)
def test_reasons(proposed, reason):
    assert comparisons(PAST, np.array([proposed])) == [reason]


def test_a_sample_that_is_tested_again():
    design = design_of(MIXTURE, REACTOR.replace('name="Reactor"', 'name="Reactor" stage="test"'), YIELD)
    lines = comparisons(History.of(design, RUN, [9, 1, 2, 3]), np.array([recipe(450, Ca=50, Mn=50)]))
    assert lines == ["Tests the sample of G1-02 again: Temperature 450 °C"]


def test_a_reason_is_stored_with_its_proposal_and_no_later_data_changes_it(tmp_path):
    campaign = Campaign.create(tmp_path / "c.softcombi", EXAMPLES["odhp"].design_path, seed=0, example="odhp")
    campaign.propose(12)
    run_pending(campaign)
    recipes = campaign.propose(8, reference="G1-03", shuffle=True)
    why = campaign.insight().reasons().set_index("id").why
    assert set(campaign.insight().reasons(1).why) == {"Spreads the experiments over the design"}
    assert why.str.startswith("The reference, to show drift. Repeats G1-03").sum() == 1
    beating = recipes.set_index("id")["predicted Yield"][why.str.startswith("Predicted to beat")]
    assert beating.min() > 0.95 * campaign.experiments().Yield.max()

    earlier = recipes[list(campaign.design.columns)].assign(Conversion=9.0, Selectivity=9.0)
    campaign.load(write(earlier, tmp_path / "earlier.csv"), accept=True)
    campaign.exclude(["G1-01", "G1-02"])
    assert list(Campaign.open(campaign.path).insight().reasons(2).why) == list(why)


def write(table, path):
    table.to_csv(path, index=False)
    return path
