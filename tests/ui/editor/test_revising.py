"""Revising an open campaign, and what becomes of edits that are not applied."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest

from softcombi_gui.campaign.api import Campaign
from softcombi_gui.design.files import parse_design
from softcombi_gui.ui.editor import autosave
from softcombi_gui.ui.editor.revising import RevisionDialog
from tests.ui.editor.driving import LEFT, MAX, MIN, NAME, UNIT, fill, pick

DESIGN = """<design>
  <compound name="Metals"><element name="Ni" step="10"/><element name="Fe" step="10"/></compound>
  <condition name="Making">
    <element name="T" min="300" max="500" step="50" unit="°C"/>
    <choice name="Method"><option name="Wet"/><option name="Dry"/></choice>
  </condition>
  <response name="Yield"/><objective goal="maximize" formula="Yield"/>
</design>"""
DATA = {"Ni": [70, 20], "Fe": [30, 80], "T": [300, 450], "Method": ["Wet", "Dry"], "Yield": [1.5, 2.5]}


@pytest.fixture
def campaign(session, tmp_path):
    made = Campaign.create(tmp_path / "a.softcombi", parse_design(DESIGN))
    made.record(pd.DataFrame(DATA))
    session.set_campaign(made)
    return made


@pytest.fixture
def ask(settle):
    def asked(user):
        QTest.mouseClick(user.panel.finish_button, LEFT)
        user.checked()
        settle()
        return next(dialog for dialog in user.panel.findChildren(RevisionDialog) if dialog.isVisible())

    return asked


def apply(dialog, settle):
    QTest.mouseClick(dialog.apply_button, LEFT)
    settle()


def test_renames_carry_the_results_and_new_conditions_are_asked_for(campaign, user, ask, settle):
    assert not user.panel.finish_button.isEnabled()
    user.set("Ni", NAME, "Nickel")
    user.set("Method", NAME, "Route")
    user.set("Wet", NAME, "Impregnation")
    user.set("T", UNIT, "K")
    user.set("T", MAX, "800")
    user.add("element", "Time", near="T")
    user.set("Time", MIN, "1")
    user.set("Time", MAX, "8")
    user.add("choice", "Gas", near="Time")
    user.add("option", "Air")
    assert user.panel.unapplied
    dialog = ask(user)
    answers = {question.name: answer for question, answer in dialog.answers.items()}
    assert set(answers) == {"T", "Time", "Gas"}

    apply(dialog, settle)
    assert "unanswered" in dialog.notices
    answers["T"].field.setText("x + 273")
    answers["Time"].field.setText("two")
    pick(answers["Gas"].field, "Air")
    apply(dialog, settle)
    assert "not a number" in dialog.notices["failure"]
    assert "Ni" in campaign.design.members

    answers["Time"].field.setText("2,5")
    apply(dialog, settle)
    table = campaign.experiments()[["Nickel", "T", "Route", "Time", "Gas", "Yield"]]
    assert table.to_numpy().tolist() == [[70, 573, "Impregnation", 2.5, "Air", 1.5], [20, 723, "Dry", 2.5, "Air", 2.5]]
    assert not user.panel.unapplied
    assert not autosave.has_edits(campaign)


def test_a_row_that_is_typed_over_can_be_called_something_else(campaign, user, ask, settle):
    user.set("Fe", NAME, "Co")
    dialog = ask(user)
    dialog.same["Fe"].click()
    settle()
    apply(dialog, settle)
    np.testing.assert_array_equal(campaign.experiments()[["Co", "Fe"]].astype(float), [[0, 30], [0, 80]])


def test_what_is_moved_keeps_its_past_and_a_copy_has_none(campaign, user):
    user.click("Ni")
    user.press(user.tree.cut_action)
    user.press(user.tree.paste_action)
    user.set("Ni", NAME, "Nickel")
    user.click("Fe")
    user.press(user.tree.duplicate_action)
    user.click("Wet")
    user.press(user.tree.duplicate_action)
    assert user.panel.sync.renames == {"Ni": "Nickel"}


def test_unapplied_edits_outlive_the_editor_and_a_change_of_campaign(campaign, session, user, open_editor):
    user.set("Ni", NAME, "Nickel")
    session.set_campaign(None)
    assert not user.tree.items.rowCount()
    assert autosave.has_edits(campaign)
    user.panel.name.setFocus()
    fill(user.panel.name, "Another idea")
    user.panel.close()

    assert open_editor().panel.name.text() == "Another idea"
    session.set_campaign(campaign)
    later = open_editor()
    assert "restored" in later.panel.notices
    assert later.panel.sync.renames == {"Ni": "Nickel"}
    QTest.mouseClick(later.panel.discard_button, LEFT)
    assert not later.panel.unapplied
    later.panel.undo_action.trigger()
    assert later.names("Metals") == ["Nickel", "Fe"]


def test_a_revision_from_elsewhere_is_shown_but_never_over_edits(campaign, session, user, settle):
    session.change(lambda: campaign.revise(parse_design(DESIGN.replace("500", "600"))))
    settle()
    assert user.text("T", MAX) == "600"
    user.set("T", MIN, "250")
    session.change(campaign.undo)
    settle()
    assert (user.text("T", MIN), "overtaken" in user.panel.notices) == ("250", True)


def test_a_new_design_is_not_kept_once_it_is_a_campaign(gold, session, tmp_path):
    design = gold.checked()
    assert autosave.has_edits(None)
    session.set_campaign(Campaign.create(tmp_path / "gold.softcombi", design))
    assert not autosave.has_edits(None)
    assert not gold.panel.unapplied
