from typing import Literal
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pydantic import BaseModel, Field
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QAbstractItemModelTester
from PySide6.QtWidgets import QApplication, QFileDialog

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.ui.kit import dialogs, theme
from softcombi_gui.ui.kit.forms import Form
from softcombi_gui.ui.kit.pictures import save_plot
from softcombi_gui.ui.kit.plots import Plot
from softcombi_gui.ui.kit.tables import FrameView


class Oven(BaseModel):
    ramp: float = Field(1e-5, gt=0, title="Ramp rate")


class Run(BaseModel):
    gas: Literal["air", "argon"] = "air"
    repeats: int | None = Field(None, ge=2)
    layers: tuple[int, ...] = (4, 3)
    oven: Oven = Oven()
    unseen: str = "usual"


def test_a_form_gives_back_what_it_was_given_and_names_the_row_that_is_wrong(qtbot):
    given = Run(gas="argon", repeats=2, layers=(7,), oven=Oven(ramp=2.5), unseen="kept")
    qtbot.addWidget(form := Form(Run, skip=["unseen"]))
    assert form.value() == Run()
    form.set_value(given)
    assert form.value() == given
    form.editors["oven.ramp"].setText("0,5")
    assert form.value().oven.ramp == 0.5
    form.editors["oven.ramp"].setText("-1")
    with pytest.raises(SoftCombiError, match="Ramp rate: It should be greater than 0"):
        form.value()


def test_sorting_puts_blanks_last_and_keeps_the_selection(qtbot):
    qtbot.addWidget(view := FrameView())
    QAbstractItemModelTester(view.table, QAbstractItemModelTester.FailureReportingMode.Fatal, view)
    view.set_frame(pd.DataFrame({"yield": [9.0, np.nan, 10.5, -1], "note": ["b", "=A1", None, "C"]}))
    view.select_rows([1, 2])
    for column, order, rows in [
        (0, "Ascending", [3, 0, 2, 1]),
        (0, "Descending", [2, 0, 3, 1]),
        (1, "Ascending", [1, 0, 3, 2]),
    ]:
        view.sortByColumn(column, Qt.SortOrder[f"{order}Order"])
        assert (view.table.rows.tolist(), sorted(view.selected_rows())) == (rows, [1, 2])
    view.copy()
    assert QApplication.clipboard().text() == "yield\tnote\n\t'=A1\n10.5\t\n"


def test_a_plot_is_saved_as_png_and_svg_and_its_data_copied(qtbot, answers, tmp_path):
    qtbot.addWidget(plot := Plot("<b> & co", "Generation", "Yield"))
    plot.line([1, 2, 3], [4, 6, 5.25], "Best")
    plot.resize(400, 300)
    plot.show()
    answers += [tmp_path / "plot.png", tmp_path / "plot.svg"]
    for entry in plot.menu.actions()[:3]:
        entry.trigger()
    picture = QImage(tmp_path / "plot.png")
    middle = {picture.pixelColor(picture.width() // 3, y).name() for y in range(picture.height())}
    assert QColor(theme.MEASURED).name() in middle
    assert {"<b> & co", "Yield"} <= {
        text.strip() for text in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()
    }
    assert QApplication.clipboard().text() == "Best: Generation\tBest: Yield\n1\t4\n2\t6\n3\t5.25\n"
    with pytest.raises(SoftCombiError, match="cannot be written"):
        save_plot(plot.view, plot.title, tmp_path / "nowhere" / "plot.png")


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_that_wcag_asks_for(colours):
    def luminance(name):
        parts = np.array(QColor(getattr(colours, name)).getRgbF()[:3])
        return np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]

    pairs = [(ink, paper) for ink in ("text", "muted", "accent", "error", "warning") for paper in ("surface", "window")]
    for pair in [*pairs, ("on_accent", "accent"), ("text", "accent_soft"), ("text", "warning_soft")]:
        dark, light = sorted(map(luminance, pair))
        assert (light + 0.05) / (dark + 0.05) >= 4.5, pair


@pytest.mark.parametrize(
    ("name", "saved"), [("Pt:Sn 0.5", "Pt-Sn 0.5.xlsx"), ("Aux", "Aux-.xlsx"), ("Oxides.csv", "Oxides.csv")]
)
def test_the_name_suggested_for_a_file_can_be_saved_as_it_is(monkeypatch, name, saved):
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    assert dialogs.save_path(None, "Save", name, dialogs.WRITTEN_SHEETS).name == saved
