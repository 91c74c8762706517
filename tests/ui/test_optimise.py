import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from softcombi_gui import Campaign
from softcombi_gui.jobs import Progress
from softcombi_gui.strategies.classic.settings import ClassicSettings
from softcombi_gui.ui.optimise import controller
from softcombi_gui.ui.optimise.projection import Projection
from tests.ui.user import pause


@pytest.fixture
def panel(user):
    user.click("Titanium silicate")
    return user.page


@pytest.fixture
def endless_search(monkeypatch):
    def proposing(*_):
        while True:
            threading.Event().wait(0.002)
            yield Progress("Searching")

    monkeypatch.setattr(Campaign, "proposing", proposing)


def test_the_live_plot_moves_within_three_clicks_of_launch(user):
    user.click("Gold catalyst")
    user.click("Auto-play", settle=False)
    fitness = user.page.results.fitness
    user.waitUntil(lambda: fitness.isVisible() and any(len(curve.getData()[0]) > 1 for curve in fitness.item.curves))
    assert user.clicks <= 3


def test_a_proposal_is_stored_only_when_it_is_accepted(user, panel):
    campaign = user.session.campaign
    user.click("Propose")
    first = user.column("Recipe")
    assert (len(first), len(campaign.history())) == (12, 0)
    user.go("Experiments")
    user.click("Review it")
    user.click("Discard")
    assert not panel.results.fitness.isVisible()
    user.click("Propose")
    assert user.column("Recipe") == first
    user.click("Accept")
    assert (campaign.status().pending, user.window.status_bar.next_step.text()) == (12, "Run in the virtual lab")


def test_predictions_are_labelled_and_drawn_apart_from_measurements(user, panel):
    user.click("Propose")
    user.click("Accept and run in the virtual lab")
    user.click("Propose")
    name = user.session.history.design.objective_names[0]
    predicted = next(header for header in panel.table.table.headers if header.startswith(f"Predicted {name}"))
    for value, interval in zip(user.column(predicted), user.column("90% interval"), strict=True):
        low, high = map(float, interval.split(" to "))
        assert low <= float(value) <= high
    assert all(user.column("Why this recipe"))
    drawn = {words.text: sample.item.getData()[1] for sample, words in panel.results.record.legend.items}
    assert sorted(drawn["Measured"]) == sorted(user.session.history.outcomes[name])
    assert list(drawn["Predicted"]) == list(panel.controller.review.draft.history.predictions[name].value)
    assert {step.searcher for step in panel.results.live.steps} == {"GA", "SA"}


@pytest.mark.parametrize("strategy", ["Guided", "Classic"])
def test_the_map_shows_the_results_and_ends_with_the_proposal(user, panel, strategy):
    panel.settings.strategy.setCurrentText(strategy)
    for measured in (0, 12):
        user.click("Propose")
        live = panel.results.live
        space_map = panel.space_map
        live.seek(len(live.events))
        expected = Projection(user.session.history)(panel.controller.review.draft.history.recipes)
        assert np.column_stack(space_map.picks.getData()) == pytest.approx(expected)
        assert space_map.isVisible() and space_map.title.text() == "12 recipes picked"
        assert not measured or len(space_map.measured.data) == measured
        space_map.slider.setValue(1)
        assert len(space_map.population.data) and not len(space_map.picks.data)
        user.click("Accept and run in the virtual lab")


def test_nothing_waits_for_the_playback_and_each_search_climbs_apart(user, panel, monkeypatch):
    monkeypatch.setattr("softcombi_gui.ui.kit.live.SLOWEST", 0)
    monkeypatch.setattr("softcombi_gui.ui.optimise.panel.PLAYBACK_SECONDS", 1e6)
    user.click("Propose")
    user.click("Accept and run in the virtual lab")
    user.click("Propose")
    live = panel.results.live
    assert live.playing and live.position < 1 and user.button("Accept")
    live.seek(len(live.events))
    heights = panel.results.fitness.curves["GA average"].getData()[1]
    searches = [part[np.isfinite(part)] for part in np.split(heights, np.flatnonzero(np.isnan(heights))[:-1])]
    assert len(searches) == 3
    assert all((np.diff(search) >= 0).all() and search[-1] > search[0] for search in searches)
    live.seconds = 0.1
    user.click("Watch the search again")
    user.waitUntil(lambda: not live.playing)
    assert live.position == len(live.events)
    user.click("Discard")
    assert not panel.space_map.isVisible()


def test_runs_of_one_sample_are_told_apart_by_their_test_conditions(user, tmp_path):
    design = tmp_path / "staged.xml"
    design.write_text(
        """<design name="Staged">
        <compound name="Metals"><element name="Ni" step="10"/><element name="Fe" step="10"/></compound>
        <condition name="Test" stage="test"><element name="T" unit="K" levels="500 600 700"/></condition>
        <response name="Yield"/><objective goal="maximize" formula="Yield"/></design>""",
        encoding="utf-8",
    )
    user.open(Campaign.create(tmp_path / "staged.softcombi", design, seed=1).path)
    user.page.settings.count.setValue(3)
    user.page.settings.samples.setValue(1)
    user.click("Propose")
    assert len(set(user.column("Recipe"))) == 1
    assert sorted(user.column("Tested at")) == ["T 500 K", "T 600 K", "T 700 K"]


def test_a_panel_that_is_asked_for_again_while_it_is_being_built_is_built_once(user):
    pages, built, arrived = user.window.pages, [], []
    pages.built.connect(lambda name, _: built.append(name))
    for name in ("Design", "Model", "Design"):
        pages.show_page(name, arrived.append)
    user.settle()
    assert sorted(built) == ["Design", "Model"]
    assert arrived == [user.page] * 2 and user.page is pages.pages["Design"]


def test_auto_play_runs_its_generations_and_stops(user, monkeypatch):
    monkeypatch.setattr(controller, "DWELL_MS", 0)
    monkeypatch.setattr(controller, "PLAYED_AT_ONCE", 2)
    user.click("Isomerisation")
    user.click("Auto-play")
    user.waitUntil(lambda: user.button("Auto-play") and user.session.idle)
    status = user.session.campaign.status()
    assert (status.generation, status.measured, status.pending) == (2, 16, 0)


def test_pause_resume_and_cancel(user, panel, endless_search):
    user.click("Propose", settle=False)
    user.click("Pause", settle=False)
    assert panel.controller.search.paused
    user.click("Resume", settle=False)
    search = panel.controller.search
    user.click("Cancel", settle=False)
    assert user.button("Propose") and not user.window.status_bar.activity.text()
    assert search.stopped.wait(5) and not user.session.campaign.history()


def test_closing_in_the_middle_of_a_paused_search_leaves_the_campaign_as_it_was(user, panel, endless_search):
    path = user.session.campaign.path
    before = path.read_bytes()
    user.click("Propose", settle=False)
    user.click("Pause", settle=False)
    pause(20)
    user.window.close()
    assert path.read_bytes() == before


def test_a_proposal_that_results_have_overtaken_is_refused_in_place(user, panel):
    user.click("Propose")
    Campaign.open(user.session.campaign.path).propose(3)
    user.click("Accept")
    assert "Propose again" in panel.notices["failure"]
    assert len(user.session.campaign.history()) == 3


def test_a_preset_fills_the_form_and_a_change_to_it_is_kept_with_the_generation(user, panel):
    settings = panel.settings
    settings.strategy.setCurrentText("Classic")
    forms = settings.forms["classic"]
    forms.front.editors["preset"].setCurrentIndex(1)
    assert forms.rest.editors["reduction"].text() == "0.3"
    forms.rest.editors["reduction"].setText("2")
    user.click("Propose")
    assert panel.notices["failure"].startswith("Reduction ratio")
    # The other preset's value, which must not be taken for "unchanged".
    forms.rest.editors["reduction"].setText(str(ClassicSettings().reduction))
    settings.shuffle.setChecked(True)
    user.click("Propose")
    user.click("Accept")
    [made] = user.session.campaign.generations()
    assert (made.settings["reduction"], made.settings["selection"]) == (ClassicSettings().reduction, "roulette")
    asked, path = settings.request(), user.session.campaign.path
    user.go("Home")
    user.click("Ridges")
    assert settings.request().strategy == "guided"
    user.open(path)
    assert settings.request() == asked and asked.shuffle


def test_a_reference_and_the_best_so_far_are_run_again(user, panel):
    user.click("Propose")
    user.click("Accept and run in the virtual lab")
    history = user.session.history
    worst = history.ranking[-1]
    panel.settings.reference.setText(history.ids[worst])
    panel.settings.repeat_best.setChecked(True)
    user.click("Propose")
    proposed = panel.controller.review.draft.history.recipes.tolist()
    assert len(proposed) == 12 and history.recipes[worst].tolist() in proposed
    assert sum(recipe in history.recipes.tolist() for recipe in proposed) == 2


def test_a_generation_is_proposed_and_run_by_keyboard_alone(user, panel):
    user.window.activateWindow()
    user.waitUntil(lambda: QApplication.activeWindow() is user.window)
    for _ in range(20):
        if not panel.start.hasFocus():
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    for _ in ("Propose", "Accept and run"):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        user.settle()
    assert user.session.campaign.status().measured == 12


def test_rehearsal_is_a_click_away(user, panel):
    user.click("Rehearse…")
    assert type(user.dialog).__name__ == "RehearsalDialog"


def test_generations_left_counts_down_and_back_up_with_undo(user, panel):
    left = panel.settings.forms["guided"].rest.editors["generations_left"]
    campaign = user.session.campaign
    left.setValue(3)
    for expected in ("2", "1", "Not known"):
        user.click("Propose")
        user.click("Accept")
        assert left.text() == expected
    assert [made.settings["generations_left"] for made in campaign.generations()] == [3, 2, 1]
    for expected in ("1", "2"):
        user.session.change(campaign.undo)
        user.settle()
        assert left.text() == expected
    user.session.set_campaign(None)
    user.open(campaign.path)
    assert left.text() == "2"
