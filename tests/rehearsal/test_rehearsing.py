import re

import numpy as np
import pandas as pd
import pytest

from softcombi_gui import Campaign, SoftCombiError, rehearse
from softcombi_gui.cli.app import run_command
from softcombi_gui.design.xml import to_xml
from softcombi_gui.jobs import drain
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.rehearsal.labs import Lab, lab_for, run_pending
from softcombi_gui.rehearsal.play import best_so_far, play
from softcombi_gui.rehearsal.settings import usual_size
from softcombi_gui.rehearsal.standings import Plan, Standings
from softcombi_gui.rehearsal.yardstick import Yardstick
from softcombi_gui.strategies.request import Request
from tests.design.designs import design_of, elements

QUICK = {"strategies": "guided", "sizes": 4, "experiments": 8, "campaigns": 1, "jobs": 1}
PLANE = f'<condition name="C">{elements("ab", 0, 1, 0.001)}</condition>'
TWO = '<response name="A"/><response name="B"/><objective goal="minimize" formula="A"/>'


def test_a_played_campaign_learns_and_repeats():
    lab, steps = lab_for("ti-silicate"), []
    history = drain(play(lab, Request(size=8), 3, seed=1), steps.append)
    assert history.generations.tolist() == [1] * 8 + [2] * 8 + [3] * 8
    assert [len(step.detail) for step in steps if step.detail is not None] == [8, 16, 24]
    assert best_so_far(lab, history)[-1] > best_so_far(lab, history)[7]
    assert np.array_equal(drain(play(lab, Request(size=8), 2, seed=1)).responses, history.responses[:16])


@pytest.mark.parametrize("size", [3, 4])
def test_a_campaign_ends_when_its_design_is_used_up(size):
    lab = Lab(design_of(f'<condition name="C">{elements("x", 1, 6)}</condition>'), lambda recipes: recipes)
    assert sorted(drain(play(lab, Request(size=size), 5, seed=0)).recipes.ravel()) == [1, 2, 3, 4, 5, 6]


def test_the_yardstick_minds_the_goal_and_the_limits():
    lab = Lab(design_of(PLANE, TWO + '<limit response="B" min="0.5"/>'), lambda recipes: recipes)
    found = Yardstick(lab).best_so_far(np.array([[0.1, 0.2], [0.6, 0.9], [0.7, 0.9], [0.3, 0.5]]))
    assert found == pytest.approx([np.nan, 0.6, 0.6, 0.3], nan_ok=True)


def test_a_front_is_judged_by_the_volume_that_it_dominates():
    lab = Lab(design_of(PLANE, TWO + '<objective goal="maximize" formula="B"/>'), lambda recipes: recipes)
    found = Yardstick(lab).best_so_far(np.array([[0.5, 0.5], [0.6, 0.4], [0, 0.2]]))
    assert found == pytest.approx([0.25, 0.25, 0.35], abs=0.02)


def test_standings_by_hand():
    small = [np.array(run, float) for run in ([8, 5, 5, 0.9, 1, 0], [9, 9, 4, 0.8, 0.5, 0.5], [np.nan] * 5 + [3])]
    runs = {Plan("guided", 2): small, Plan("guided", 6): [np.array([9, 9, 9, 9, 9, 1.0])] * 3}
    standings = Standings(runs, "Cost", sign=-1, typical=10, searched=0.2)
    assert standings.best == 0
    assert standings.by_plan[Plan("guided", 2)]["Median"].tolist() == [9, 0.9, 0.5]
    assert standings.summary.iloc[0].tolist() == ["Guided, 2 at a time", 0.5, 3, 95, 4, 2]
    assert "4 in 2 generations. Guided, 6 at a time is quicker: 6 in 1 generation." in standings.advice


@pytest.mark.parametrize(("campaigns", "doubted"), [(2, True), (8, False)])
def test_a_lead_on_few_campaigns_is_put_down_to_luck(campaigns, doubted):
    runs = {Plan("guided", 1): [np.array([5.0])] * campaigns, Plan("random", 1): [np.array([2.0])] * campaigns}
    advice = Standings(runs, "Yield", sign=1, typical=0, searched=10).advice
    assert advice.startswith("Guided, 1 at a time gets furthest, 50%")
    assert ("may be luck" in advice) == doubted


def test_every_plan_gets_the_same_budget_and_workers_change_nothing():
    settings = {"sizes": [4, 10], "experiments": 14, "campaigns": 2, "strategies": "guided"}
    here, there = (rehearse("odhp", jobs=jobs, **settings) for jobs in (1, 2))
    pd.testing.assert_frame_equal(here.curves, there.curves)
    assert here.curves["Experiments"].tolist() == [4, 8, 12, 14, 10, 14, 10, 14]
    assert here.best == pytest.approx(7.558, abs=0.001)


def test_the_lab_is_the_best_that_the_subject_offers(tmp_path):
    path = tmp_path / "c.softcombi"
    campaign = Campaign.create(path, EXAMPLES["isomerisation"].design_path, seed=1, example="isomerisation")
    with pytest.raises(SoftCombiError, match="at least 3 results"):
        rehearse(path, lab="model", **QUICK)
    campaign.propose(8)
    run_pending(campaign)
    stored = path.read_bytes()
    assert "model of 8 results" in rehearse(path, lab="model", **QUICK).remarks[0]
    assert "real catalysts" in rehearse(campaign.design, **QUICK).remarks[0]
    assert "made-up landscape" in rehearse(design_of(PLANE), **QUICK).remarks[0]
    assert path.read_bytes() == stored


def test_limits_that_nothing_meets_are_said_in_words():
    lab = Lab(design_of(PLANE, TWO + '<limit response="B" min="2"/>'), lambda recipes: recipes)
    standings = rehearse(lab, **QUICK)
    assert "no recipe that works and meets the limits" in standings.advice
    assert standings.summary["Best found"].isna().all()


def test_the_command_plays_against_a_sheet(tmp_path, capsys):
    design, sheet = tmp_path / "d.xml", tmp_path / "t.csv"
    design.write_text(to_xml(design_of(f'<condition name="C">{elements("x", 0, 11)}</condition>')), "utf-8")
    sheet.write_text("x;Yield\n" + "".join(f"{x};{50 - (x - 7) ** 2},5\n" for x in range(12)), "utf-8")
    options = ["--table", str(sheet), "--size", "5", "--campaigns", "1", "--jobs", "1", "--curves"]
    assert run_command(["rehearse", str(design), *options]) == 0
    printed = capsys.readouterr().out
    assert "the best known 50.5" in printed
    assert re.search(r"Classic, 5 at a time +50.5 +50.5 +100 ", printed)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["glod"], "Did you mean 'gold'"),
        (["missing.xml"], "cannot be read"),
        (["gold", "--size", "0"], "greater than or equal to 1"),
        (["gold", "--strategy", "lucky"], "'guided', 'classic' or 'optimal'"),
        (["gold", "--lab", "model"], "has no model"),
        (["gold", "--table", "missing.csv"], "missing.csv"),
    ],
)
def test_the_command_explains_a_mistake(arguments, words, capsys):
    assert run_command(["rehearse", *arguments]) == 1
    assert words in capsys.readouterr().err


def test_a_recipe_set_aside_for_the_next_generation_is_not_taken_for_its_size(tmp_path):
    campaign = Campaign.create(tmp_path / "c.softcombi", EXAMPLES["odhp"].design_path, seed=1)
    campaign.propose(7, strategy="classic")
    campaign.add(campaign.history().recipes[0], upcoming=True)
    assert usual_size(campaign.history(), None) == 7
