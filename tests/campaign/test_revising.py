import numpy as np
import pytest

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.experiments.changes import Changes, Update
from softcombi_gui.experiments.results import Below
from tests.campaign.lab import RECIPES, RESPONSES, design, result, row, started

AL = '<element name="Al" min="0" max="40" step="5"/>'
TEMPERATURE = '<element name="Temperature" min="200" max="300" step="10" unit="°C"/>'
KELVIN = TEMPERATURE, '<element name="Temperature" min="473.15" max="573.15" step="10" unit="K"/>'
PRESSURE = TEMPERATURE, TEMPERATURE + '<element name="Pressure" min="10" max="50" step="10" unit="bar"/>'


@pytest.fixture
def campaign(tmp_path):
    return started(tmp_path / "c.softcombi")


def reopened(campaign):
    return Campaign.open(campaign.path).history()


def test_narrowing_keeps_the_results_outside_and_names_the_pending_ones(campaign):
    name = campaign.add(RECIPES[1])
    revision = campaign.revise(design(('max="300"', 'max="260"')))
    assert revision.remarks[0] == "'Temperature': max from 300 to 260."
    assert name in revision.remarks[1]
    history = reopened(campaign)
    np.testing.assert_array_equal(history.recipes[history.usable], RECIPES)


def test_the_same_design_is_no_revision(campaign):
    assert campaign.revise(design()).action is None
    assert len(campaign.log()) == 2


def test_a_new_element_was_absent_and_a_retired_one_is_kept(campaign):
    campaign.revise(design(('name="Al"', 'name="Zr"')))
    campaign.add({"Cu": 80, "Zr": 20, "Method": "Wet", "Temperature": 200})
    history = reopened(campaign)
    assert history.recipes[:, 2].tolist() == [0, 0, 0, 0, 20]
    assert list(history.retired["Al"]) == [10, 10, 0, 40, 0]
    campaign.revise(design())
    assert reopened(campaign).recipes[:, 2].tolist() == [10, 10, 0, 40, 0]


def test_a_new_condition_is_asked_for(campaign):
    (question,) = campaign.plan_revision(design(PRESSURE)).questions
    assert question[:2] == ("value", "Pressure")
    with pytest.raises(SoftCombiError, match=r"What was 'Pressure' \(in bar\) in the 4 experiments"):
        campaign.revise(design(PRESSURE))
    assert campaign.design == design()
    campaign.revise(design(PRESSURE), values={"Pressure": "30"})
    assert reopened(campaign).recipes[:, -1].tolist() == [30] * 4


def test_a_condition_that_returns_is_asked_for_only_where_it_is_missing(campaign):
    campaign.revise(design(PRESSURE), values={"Pressure": 30})
    campaign.revise(design())
    campaign.add(RECIPES[0])
    assert list(campaign.history().retired["Pressure"]) == [30, 30, 30, 30, None]
    assert "the 1 experiment " in campaign.plan_revision(design(PRESSURE)).questions[0].text
    campaign.revise(design(PRESSURE), values={"Pressure": 10})
    assert reopened(campaign).recipes[:, -1].tolist() == [30, 30, 30, 30, 10]


def test_nothing_is_asked_before_there_are_experiments(tmp_path):
    campaign = Campaign.create(tmp_path / "c.softcombi", design())
    campaign.revise(design(PRESSURE, KELVIN))
    assert campaign.design.unit_of("Temperature") == "K"


def test_options_follow_their_names_when_one_is_retired_and_one_renamed(campaign):
    options = '<option name="Wet"/><option name="Dry"/><option name="Gel"/>'
    revised = design((options, '<option name="Sol-gel"/><option name="Spray"/><option name="Wet"/>'))
    campaign.revise(revised, renames={"Method:Gel": "Sol-gel"})
    assert reopened(campaign).recipes[:, 3].tolist() == [2, 2, 3, 0]
    assert list(campaign.experiments()["Method"]) == ["Wet", "Wet", "Dry", "Sol-gel"]


def test_renames_carry_values_plans_and_detection_limits(campaign):
    campaign.apply(Changes([result("G0-03", Below(5), old=5.0), Update("G0-01", "factor", "Cu", 60.0, 60.2)]))
    renames = {"Cu": "Copper", "Conversion": "X", "Channel": "Tube", "Method": "Route"}
    revision = campaign.revise(design(*renames.items()), renames=renames)
    assert revision.remarks == tuple(f"'{old}' is now called '{new}'." for old, new in renames.items())
    history = reopened(campaign)
    assert (history.recipes[0, 0], history.planned[0, 0], history.below_detection[2, 0]) == (60.2, 60, True)
    np.testing.assert_array_equal(history.responses, RESPONSES)
    assert (history.covariates["Tube"][2], history.retired) == ("spare", {})
    assert campaign.former_names == renames


def test_two_names_can_be_swapped_and_one_in_the_way_is_kept(campaign):
    campaign.revise(design(), renames={"Cu": "Zn", "Zn": "Cu"})
    np.testing.assert_array_equal(reopened(campaign).recipes[:, :2], RECIPES[:, 1::-1])
    campaign.revise(design((AL, "")), renames={"Al": "Zn"})
    assert row(campaign, "G0-04")[["Zn", "Zn (retired)"]].tolist() == [40, 50]


def test_a_response_is_not_replaced_silently(campaign):
    revised = design(("Conversion", "Rate"))
    with pytest.raises(SoftCombiError, match="'Rate' replaces 'Conversion'"):
        campaign.revise(revised)
    revision = campaign.revise(revised, values={"Rate": None})
    assert "cannot be worked out for 4 results" in revision.remarks[-1]
    assert list(campaign.experiments()["Conversion"]) == [20, 40, 5, 10]


def test_a_new_objective_ranks_the_old_results(campaign):
    revision = campaign.revise(design(("Conversion * Selectivity / 100", "Selectivity - Cu")))
    assert revision.remarks == ("The objective changes.",)
    assert (campaign.status().best, campaign.status().best_values["Yield"]) == ("G0-03", 70)


def test_a_new_unit_needs_a_conversion_and_lands_on_the_steps(campaign):
    with pytest.raises(SoftCombiError, match="from °C to K"):
        campaign.revise(design(KELVIN))
    campaign.revise(design(KELVIN), conversions={"Temperature": "x + 273.15"})
    assert reopened(campaign).recipes[:, 4].tolist() == [523.15, 573.15, 473.15, 493.15]


def test_a_unit_that_is_only_respelt_keeps_its_numbers(campaign):
    campaign.revise(design(("°C", "degC")), conversions={"Temperature": "x"})
    np.testing.assert_array_equal(reopened(campaign).recipes, RECIPES)


def test_a_new_total_is_one_question_for_the_whole_compound(campaign):
    edits = ('unit="wt%"', 'total="1"'), ('max="100" step="5"', 'step="0.05"'), ('max="40" step="5"', 'step="0.05"')
    assert [question.name for question in campaign.plan_revision(design(*edits)).questions] == ["Metals"]
    campaign.revise(design(*edits), conversions={"Metals": "x / 100"})
    assert reopened(campaign).recipes[0].tolist() == [0.6, 0.3, 0.1, 0, 250]


def test_a_condition_can_become_a_covariate_and_back(campaign):
    reactor = f'<condition name="Reactor" stage="test">\n    {TEMPERATURE}\n  </condition>'
    campaign.revise(design((reactor, '<covariate name="Temperature" unit="°C"/>')))
    assert list(reopened(campaign).covariates["Temperature"]) == [250, 300, 200, 220]
    campaign.revise(design())
    np.testing.assert_array_equal(reopened(campaign).recipes, RECIPES)


@pytest.mark.parametrize(
    ("edits", "answers", "message"),
    [
        ([], {"renames": {"Cuu": "Cu"}}, "no 'Cuu' to rename"),
        ([], {"renames": {"Cu": "Copper"}}, "the new design lacks"),
        ([("Cu", "Copper")], {"renames": {"Cu": "Copper", "Zn": "Copper"}}, "Two names"),
        ([], {"renames": {"Wet": "Damp"}}, "no option 'Damp'"),
        ([], {"values": {"Temperature": 250}}, "is not new"),
        ([PRESSURE], {"values": {"Pressure": "high"}}, "not a number"),
        ([KELVIN], {"conversions": {"Temperature": "T + 273"}}, "Write it with x"),
        ([KELVIN], {"conversions": {"Temperature": "log(x - 250)"}}, "no result for its value 250"),
        ([('<covariate name="Channel"/>', '<response name="Channel"/>')], {}, "holds text"),
    ],
)
def test_a_mistake_in_a_revision_changes_nothing(campaign, edits, answers, message):
    before = campaign.path.read_bytes()
    with pytest.raises(SoftCombiError, match=message):
        campaign.revise(design(*edits), **answers)
    assert campaign.path.read_bytes() == before
