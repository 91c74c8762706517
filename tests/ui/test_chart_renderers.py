"""Both renderers draw every kind of mark. What each drew is judged by its pixels."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from softcombi_gui.charts.colours import COLOURS, Role
from softcombi_gui.charts.marks import Band, Image, Mark, Points
from softcombi_gui.charts.svg import chart_svg
from softcombi_gui.experiments.history import Prediction
from softcombi_gui.ui.insight.selectable_plot import SelectablePlot
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.chart_plot import ChartPlot
from softcombi_gui.ui.optimise.record import MAX_POINTS, RecordPlot
from tests.charts import marks
from tests.charts.marks import chart_of
from tests.insight.planted import KINDS, history_of


@pytest.fixture
def shown(qtbot):
    def show(plot):
        qtbot.addWidget(plot)
        plot.resize(400, 300)
        plot.show()
        return plot

    return show


@pytest.fixture(params=["svg", "qt"])
def draw(request, shown):
    """A function from a chart to its picture, and to a function from a place in the chart to the colour there."""

    def as_svg(chart):
        renderer = QSvgRenderer(chart_svg(chart, 400).encode())
        image = QImage(renderer.viewBox().size(), QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            renderer.render(painter)
        # Without ticks, the plotting area is 374 pixels wide, 12 from the left and 8 from the top.
        unit = 30 if any(isinstance(mark, Image) for mark in chart.marks) else 23
        bottom = 8 + 10 * unit
        return image, lambda x, y: image.pixelColor(round(12 + 37.4 * x), round(bottom - unit * y)).getRgb()[:3]

    def in_qt(chart):
        plot = shown(ChartPlot())
        plot.set_chart(chart)
        QApplication.processEvents()
        image = plot.view.grab().toImage()

        def colour_at(x, y):
            pixel = plot.view.mapFromScene(plot.view_box.mapViewToScene(QPointF(x, y)))
            return image.pixelColor(pixel * image.devicePixelRatio()).getRgb()[:3]

        return image, colour_at

    return {"svg": as_svg, "qt": in_qt}[request.param]


def test_these_tests_know_every_kind_of_mark():
    assert {type(mark) for mark in marks.EVERY_KIND} == set(get_args(Mark))


@pytest.mark.parametrize("role", get_args(Role))
def test_a_mark_is_drawn_in_its_place_in_the_colour_of_its_role(draw, role):
    full = np.array(QColor(COLOURS.get(role, theme.LIGHT.text)).getRgb()[:3])
    for mark in marks.marks_in(role):
        opacity = {Points: 0.8, Band: 0.2}.get(type(mark), 1)
        _, colour_at = draw(chart_of(mark))
        assert colour_at(5, 5) == pytest.approx(opacity * full + (1 - opacity) * 255, abs=2), mark
        assert colour_at(5, 9) == colour_at(9, 5) == (255, 255, 255), mark


def test_an_image_has_its_first_row_at_the_bottom(draw):
    _, colour_at = draw(chart_of(marks.RED_UNDER_BLUE))
    assert [colour_at(5, y) for y in (1, 3, 7)] == [(255, 255, 255), marks.RED, marks.BLUE]


def test_text_runs_from_its_anchor(draw):
    for anchor, side in ((0, 1), (1, -1)):
        _, colour_at = draw(chart_of(replace(marks.WORDS, anchor=anchor)))
        inked = [x for x in np.linspace(1, 9, 300) if min(colour_at(x, 5)) < 150]
        assert inked and all(side * (x - 5) > -0.1 for x in inked)


def test_selectable_lines_are_not_drawn_unselected(draw):
    assert draw(chart_of(marks.ONLY_WHEN_SELECTED))[0] == draw(chart_of())[0]


def test_selectable_lines_are_drawn_once_selected(shown):
    plot = shown(SelectablePlot())
    plot.show_experiments(chart_of(marks.ONLY_WHEN_SELECTED), history_of(KINDS["one condition"], lambda t: t["T"], 2))
    plot.highlight(np.array([False, True]))
    x, y = plot.highlight_item.getData()
    assert (list(x[:3]), list(y[:3])) == ([0, 1, 2], [9, 1, 9])


def test_an_unknown_mark_is_refused(draw):
    with pytest.raises(AssertionError, match="unreachable"):
        draw(chart_of("a pie"))


def test_the_record_plot_shows_and_copies_results_and_predictions(shown):
    history = history_of(KINDS["one condition"], lambda table: table["T"], 2, noise=0)
    prediction = Prediction(*np.array([[50.0, 60, 70], [40, 50, 60], [60, 70, 180]]))
    proposed = history.followed_by(np.ones((3, 1)), None, {"Yield": prediction}).rows(slice(2, None))
    plot = shown(RecordPlot())
    plot.draw(history.rows(slice(0)))
    assert not plot.legend.items
    plot.draw(history, proposed)
    assert [entry.text for _, entry in plot.legend.items] == ["Measured", "Best so far", "Predicted"]
    assert plot.chart.y.high > 180
    plot.copy_data()
    rows = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert rows[0] == ["id", "generation", "measured Yield", "proposed id", "predicted Yield", "low", "high"]
    assert rows[1][:2] == ["G1-01", "1"]
    assert rows[3] == ["", "", "", "G2-03", "70", "60", "180"]


def test_the_record_plot_thins_a_large_campaign_but_keeps_its_extremes(shown):
    history = history_of(KINDS["one condition"], lambda table: table["T"], 4000)
    plot = shown(RecordPlot())
    plot.draw(history)
    [drawn] = [mark.y for mark in plot.chart.marks if mark.label == "Measured"]
    assert (len(drawn), drawn.min(), drawn.max()) == (MAX_POINTS, history.responses.min(), history.responses.max())
