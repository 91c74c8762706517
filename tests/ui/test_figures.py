from xml.etree import ElementTree

from softcombi_gui.ui.kit.figure_dialog import FigureDialog
from softcombi_gui.ui.kit.plots import Plot


def test_a_plot_that_is_no_chart_is_exported_with_an_edited_label(qtbot, answers, tmp_path):
    qtbot.addWidget(plot := Plot("Progress", "Generation", "Yield"))
    plot.line([1, 2, 3], [4, 6, 5], "Best")
    plot.points([1, 2], [3, 4], "All")
    plot.band([1, 2], [3, 4], [5, 6])
    plot.show()
    next(entry for entry in plot.menu.actions() if "paper" in entry.text()).trigger()
    dialog = plot.findChild(FigureDialog)
    dialog.form.set_values({"y_label": "Propene yield"})
    answers.append(tmp_path / "figure.svg")
    qtbot.waitUntil(lambda: not dialog.preview.pixmap().isNull(), timeout=60_000)
    with qtbot.waitSignal(dialog.accepted, timeout=60_000):
        dialog.submit_button.click()
    assert {"Propene yield", "Best", "All"} <= set(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())
