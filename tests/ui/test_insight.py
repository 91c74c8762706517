import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QLabel

from softcombi_gui import Campaign
from softcombi_gui.charts.colours import COLOURS
from softcombi_gui.charts.marks import Points
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.insight import analysis
from softcombi_gui.search.moves import is_legal
from softcombi_gui.ui.insight.panel import TOPICS, InsightPanel
from softcombi_gui.ui.kit import theme
from tests.insight.planted import KINDS, MARKUP, OXIDES, history_of, sloping, truth


def campaign_of(folder, history):
    campaign = Campaign.create(folder / "study.softcombi", history.design, seed=1)
    if len(history):
        results = pd.DataFrame(history.responses, columns=history.design.response_names)
        campaign.record(pd.concat([recipe_frame(history.design, history.recipes), results], axis=1))
    return campaign


@pytest.fixture
def panel(qtbot, session):
    made = InsightPanel(session)
    qtbot.addWidget(made)
    made.resize(1190, 640)
    made.show()
    return made


@pytest.fixture
def look(qtbot, session, panel):
    """Go to a tab, and wait until it has shown all that it is working out."""

    def at(topic):
        panel.tabs.setCurrentIndex(list(TOPICS).index(topic))
        page = panel.pages[topic]
        qtbot.waitUntil(lambda: session.idle and not page.busy, timeout=180_000)
        return page

    return at


@pytest.fixture
def oxides(session, panel, tmp_path):
    session.set_campaign(campaign_of(tmp_path, history_of(OXIDES, truth, 60)))


def test_with_no_results_it_says_so_and_wakes_with_the_first(session, panel, look, settle, tmp_path):
    campaign = campaign_of(tmp_path, history_of(KINDS["one condition"], lambda table: table["T"], 0))
    session.set_campaign(campaign)
    assert panel.body.currentWidget() is panel.empty
    session.change(lambda: campaign.record(pd.DataFrame({"T": [10], "Yield": [5.0]})))
    settle()
    assert "5.00 %" in look("Progress").findings.text()
    assert look("Progress").notices["advice"].startswith("Go on")
    assert "too few" in look("Maps").waiting.text.text()
    assert "too few" in look("What if").prediction.text()


@pytest.mark.parametrize("design", [MARKUP, KINDS["nested, with a front and a limit"]], ids=["markup", "nested"])
def test_every_tab_shows_its_view_and_names_stay_text(session, panel, look, tmp_path, monkeypatch, design):
    threads, find = set(), analysis.find
    monkeypatch.setattr(
        analysis, "find", lambda observations: threads.add(threading.current_thread()) or find(observations)
    )
    campaign = campaign_of(tmp_path, history_of(design, sloping(design), 30, noise=0.1))
    campaign.propose(2)
    session.set_campaign(campaign)
    for topic in TOPICS:
        page = look(topic)
        assert page.body.currentWidget() is page.content, topic
        assert not panel.grab().isNull()
    assert threads and threading.main_thread() not in threads
    assert {each.textFormat() for each in panel.findChildren(QLabel) if each.text()} == {Qt.TextFormat.PlainText}
    assert design.objective_names[0] in look("Outliers").plots[0].item.getAxis("left").label.toPlainText()
    assert panel.minimumSizeHint().width() < 1100 and panel.minimumSizeHint().height() < 560


def test_points_select_their_rows_and_rows_their_points(qtbot, session, look, oxides):
    page = look("Progress")
    plot = page.plots[0]
    points = next(mark for mark in plot.chart.marks if isinstance(mark, Points) and len(mark.x))

    def on_screen(x, y):
        return plot.view.mapFromScene(plot.view_box.mapViewToScene(QPointF(x, y)))

    canvas, top = plot.view.viewport(), np.argsort(-points.y)
    qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=on_screen(points.x[top[0]], points.y[top[0]]))
    assert session.selection == {session.history.ids[points.rows[top[0]]]}

    qtbot.wait(50)  # the table opens, and the plot makes room
    gap = 2 + np.argmin(np.diff(points.y[top[2:12]]))
    start, end = on_screen(-0.45, points.y[top[gap : gap + 2]].mean()), on_screen(0.45, plot.chart.y.high)
    qtbot.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)
    for place in (start + QPoint(20, -2), end):
        qtbot.wait(20)
        qtbot.mouseMove(canvas, place)
    qtbot.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=end)
    assert session.selection == set(session.history.ids[points.rows[top[: gap + 1]]])
    results = page.tabs.currentWidget()
    assert set(page.view.tables[1].frame["id"].iloc[results.selected_rows()]) == session.selection

    results.selectRow(4)
    assert session.selection == {page.view.tables[1].frame["id"].iloc[4]}
    assert len(plot.highlight_item.data) == 1


def test_a_slider_keeps_the_recipe_legal_and_sends_it_on(session, look, oxides):
    page = look("What if")
    start, before = page.trial.recipe, page.prediction.text()
    la = page.sliders.rows[OXIDES.columns["La"]]
    assert la.slider.value() > 0
    was = la.slider.value()
    la.slider.setValue(0)
    assert look("What if").trial.recipe[la.place] == 0
    assert page.prediction.text() != before
    la.slider.setValue(was)
    np.testing.assert_array_equal(look("What if").trial.recipe, start)

    la.lock.click()
    page.sliders.rows[OXIDES.columns["Zr"]].number.setValue(12)
    recipe = look("What if").trial.recipe
    assert (recipe[la.place], recipe[OXIDES.columns["Zr"]]) == (start[la.place], 12)
    assert is_legal(page.sliders.space, recipe[None]).all()
    page.send.click()
    look("What if")
    assert (session.history.states[-1], session.history.generations[-1]) == ("pending", 1)
    np.testing.assert_array_equal(session.history.recipes[-1], recipe)


def test_the_maps_follow_their_lists(look, oxides):
    page = look("Maps")
    first, second = (box.currentText() for box in page.two.boxes)
    assert {first, second} == {"Temperature", "Stirring"}
    page.two.boxes[0].setCurrentText(second)
    page.two.boxes[0].activated.emit(0)
    assert look("Maps").plots[1].title.text().endswith(f"{second} – {first}")


def test_a_doubtful_result_can_be_excluded(session, look, tmp_path):
    history = history_of(KINDS["one condition"], lambda table: table["T"], 30)
    history.responses[11] += 300
    session.set_campaign(campaign_of(tmp_path, history))
    page = look("Outliers")
    page.tables[0].selectRow(0)
    page.exclude.click()
    assert "No result is out of line" in look("Outliers").findings.text()
    assert list(np.flatnonzero(session.history.excluded)) == [11]


def test_the_report_is_saved_as_a_page_and_as_pdf(session, panel, settle, answers, tmp_path):
    session.set_campaign(campaign_of(tmp_path, history_of(KINDS["one condition"], lambda table: table["T"], 12)))
    for name, start in (("report.html", b"<!DOCTYPE html>"), ("report.pdf", b"%PDF")):
        answers.append(tmp_path / name)
        panel.report.click()
        settle()
        assert (tmp_path / name).read_bytes().lstrip().startswith(start)
        assert name in panel.notices["report"]
    assert b"/Subtype /Image" in (tmp_path / "report.pdf").read_bytes()
    answers.append(tmp_path / "nowhere" / "report.pdf")
    panel.report.click()
    settle()
    assert "cannot be written" in panel.notices["failure"]


def test_measured_and_predicted_have_the_windows_colours():
    assert (COLOURS["measured"], COLOURS["predicted"]) == (theme.MEASURED, theme.PREDICTED)


def test_the_anova_follows_the_chosen_terms_and_blocks(session, look, tmp_path):
    campaign = Campaign.create(tmp_path / "study.softcombi", KINDS["one condition"], seed=1)
    for drift in (0, 5):
        plan = campaign.propose(6)
        campaign.record(plan[["id"]].assign(Yield=np.sqrt(plan["T"]) + drift))
    session.set_campaign(campaign)
    page = look("ANOVA")
    assert "[T²]" in page.findings.text()
    for box, choice in ((page.terms, "main"), (page.blocks, "generation")):
        box.setCurrentIndex(box.findData(choice))
        box.activated.emit(box.currentIndex())
    shown = look("ANOVA").view.tables[0].frame
    pd.testing.assert_frame_equal(shown, campaign.insight().anova("main", blocks="generation"))
    assert list(shown["term"][1:3]) == ["Blocks (generation)", "T"]
