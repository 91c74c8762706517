import pytest

from softcombi_gui import Campaign
from softcombi_gui.ui.model.matching import OURS
from tests.campaign.lab import design, measured, started
from tests.campaign.test_related import PAPER, PLACED
from tests.ui.editor.driving import pick


@pytest.fixture
def door(user, tmp_path):
    user.open(Campaign.create(tmp_path / "ours.softcombi", design(), seed=1).path)
    tab = user.go("Model").show_tab("Related work")
    user.settle()
    return tab


def match(dialog, key, title):
    at = [one.key for one in dialog.table.rows].index(key)
    dialog.table.choose(at)
    pick(dialog.table.indexWidget(dialog.table.model().index(at, OURS)), title)


def listed(door):
    model = door.sources.table
    return [[model.text(row, column) for column in range(3)] for row in range(model.rowCount())]


def test_a_sheet_is_matched_listed_matched_again_and_removed(user, door, answers, tmp_path):
    PAPER.rename(columns={"Conversion": "CO2 conversion"}).to_excel(tmp_path / "paper.xlsx", index=False)
    answers.append(tmp_path / "paper.xlsx")
    user.click("Add a campaign or a sheet…")
    assert [user.dialog.table.item(0, at).text() for at in range(3)] == [
        "CO2 conversion",
        "Conversion",
        "a guess: check it",
    ]
    match(user.dialog, "CO2 conversion", "left out")
    assert not user.button("Learn from it") and "response" in user.dialog.notices["failure"]
    match(user.dialog, "CO2 conversion", "Conversion")
    user.click("Learn from it")
    assert user.session.history.related["paper"].recipes.tolist() == PLACED
    assert listed(door) == [["paper", "not yet tested", "3"]] and "'Ga'" in door.remarks.text()
    user.click("Match names…")
    match(user.dialog, "Method:Milling", "Dry")
    user.click("Apply")
    assert user.session.history.related["paper"].recipes[:, 3].tolist() == [0, 1, 2]
    user.click("Remove")
    assert not user.session.history.related and door.add_first.isVisible()


def test_a_doubt_must_be_settled_and_a_taken_name_can_be_changed(user, door, answers, tmp_path):
    user.session.campaign.learn_from(started(tmp_path / "old.softcombi"))
    (tmp_path / "old.csv").write_text("Cu\tConversion\n50\t1,234\n60\t2,345\n")
    answers.append(tmp_path / "old.csv")
    user.click("Add a campaign or a sheet…")
    assert not user.button("Learn from it")
    pick(user.dialog.questions.rows["decimal"].choices, "It is 1234")
    user.click("Learn from it")
    assert "already" in user.dialog.notices["failure"]
    user.dialog.name.setText("Older")
    user.click("Learn from it")
    assert user.session.history.related["Older"].responses[:, 0].tolist() == [1234, 2345]
    assert [row[0] for row in listed(door)] == ["old", "Older"]


def test_a_file_that_cannot_be_read_is_told_in_the_panel(user, door, answers, tmp_path):
    (tmp_path / "broken.softcombi").write_text("no campaign")
    answers.append(tmp_path / "broken.softcombi")
    user.click("Add a campaign or a sheet…")
    assert "broken.softcombi" in door.notices["failure"] and not user.dialog


def test_trust_is_shown_once_there_are_results(user, door):
    campaign = user.session.campaign
    recipes = campaign.propose(20)
    campaign.learn_from(recipes[list(campaign.design.columns)].join(measured(recipes).drop(columns="id")))
    user.session.change(lambda: campaign.record(measured(recipes)))
    user.settle()
    trust, verdict = campaign.related().loc[0, ["trust", "verdict"]]
    assert trust > 0.3 and listed(door) == [["Table 1", f"{trust:.0%}, {verdict}", "20"]]
