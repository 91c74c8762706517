import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QAbstractItemModelTester, QTest
from PySide6.QtWidgets import QApplication

from softcombi_gui import EXAMPLES, Campaign

DESIGN = """<design name="Oxides">
  <compound name="Metals" select="2" unit="wt%">
    <element name="Ni" step="1" max="100"/><element name="Fe" step="1" max="100"/>
    <element name="La" step="1" max="100"/>
  </compound>
  <covariate name="Channel"/>
  <response name="Yield" unit="%" min="0" max="100"/><response name="&lt;b&gt;"/>
  <objective goal="maximize" formula="Yield"/>
</design>"""
YIELD = "Yield (%)"
SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def campaign(tmp_path):
    (tmp_path / "design.xml").write_text(DESIGN, encoding="utf-8")
    made = Campaign.create(tmp_path / "oxides.softcombi", tmp_path / "design.xml", seed=1)
    for nickel in (10, 40, 70, 100):
        made.add({"Ni": nickel, "Fe": 100 - nickel})
    return made


@pytest.fixture
def panel(user, campaign):
    user.open(campaign.path)
    QAbstractItemModelTester(user.page.table.model(), QAbstractItemModelTester.FailureReportingMode.Fatal, user.page)
    return user.page


def yields(campaign):
    return campaign.experiments()["Yield"].fillna(-1).tolist()


def mark(user, row, entry):
    user.click_cell(row, "Id")
    user.choose(entry)


def test_results_typed_without_a_pause_all_arrive_and_the_rows_stay_put(user, panel, campaign):
    panel.filters.state.setCurrentText("Pending")
    user.click_cell(0, YIELD)
    user.type_down("12,5", "<0.1", "30 %")
    assert yields(campaign) == [12.5, 0.1, 30, -1]
    assert user.column(YIELD) == ["12.5", "<0.1", "30.0", ""]
    assert user.column("State") == ["measured"] * 3 + ["pending"]


def test_a_result_arriving_does_not_wipe_the_cell_being_typed(user, panel, campaign):
    user.click_cell(1, YIELD)
    QTest.keyClicks(panel.table, "4")
    user.session.change(lambda: campaign.note("G1-01", "Cracked"))
    user.settle()
    user.type_down("2")
    assert (yields(campaign), user.column("Note")[0]) == ([-1, 42, -1, -1], "Cracked")


def test_a_result_that_is_still_being_typed_is_stored_when_the_window_closes(user, panel, campaign):
    user.click_cell(0, YIELD)
    QTest.keyClicks(panel.table, "7")
    user.window.close()
    assert yields(campaign)[0] == 7


def test_a_pasted_block_follows_the_rows_as_they_are_sorted(user, panel, campaign):
    panel.table.sortByColumn(panel.table.table.headers.index("Ni (wt%)"), Qt.SortOrder.DescendingOrder)
    user.click_cell(0, YIELD)
    user.paste("1\t5\r\n2\t6\r\n3\t7\r\n")
    assert yields(campaign) == [-1, 3, 2, 1]
    assert user.column("<b>") == ["5", "6", "7", ""]


@pytest.mark.parametrize(
    ("text", "expected"), [("12.5\r\n\r\n\r\n", [12.5, 2, 3, -1]), ("12.5\r\n", [12.5] * 3 + [-1])]
)
def test_only_a_single_cell_is_pasted_over_the_whole_selection(user, panel, campaign, text, expected):
    user.click_cell(0, YIELD)
    user.paste("1\r\n2\r\n3\r\n")
    user.click_cell(0, YIELD)
    user.click_cell(2, YIELD, SHIFT)
    user.paste(text)
    if len(set(expected)) == 2:  # that it replaces three results has to be confirmed
        user.dialog.questions.rows["replace"].answered.emit("replace", "keep")
        user.click("Load")
    assert yields(campaign) == expected


def test_a_pasted_table_with_ids_goes_by_its_ids(user, panel, campaign):
    user.click_cell(0, "Id")
    user.paste("ID\tyield\nG1-04\t8\nG1-02\t9\n")
    assert yields(campaign) == [-1, 9, -1, 8]


@pytest.mark.parametrize(("row", "header", "cause"), [(3, YIELD, "past the end"), (0, "Recipe", "'Recipe'")])
def test_a_block_that_does_not_fit_changes_nothing(user, panel, campaign, row, header, cause):
    user.click_cell(row, header)
    user.paste("1\n2\n")
    assert cause in panel.notices["failure"]
    assert yields(campaign) == [-1] * 4


def test_an_impossible_result_is_questioned_and_not_stored(user, panel, campaign):
    user.click_cell(0, YIELD)
    user.type_down("850")
    assert user.dialog and yields(campaign) == [-1] * 4


def test_corrections_keep_their_history_and_can_be_undone(user, panel, campaign):
    for text in ("20", "25"):
        user.click_cell(0, YIELD)
        user.type_down(text)
    user.click_cell(0, YIELD)
    QTest.keyClick(panel.table, Qt.Key.Key_Delete)
    user.settle()
    assert user.column("State")[0] == "pending"
    user.click("History of changes")
    corrected = user.dialog.tables["Corrected values"].table
    cells = dict(zip(corrected.headers, corrected.columns, strict=True))
    assert cells["Was"][cells["Column"] == "Yield"].tolist() == [25, 20]
    user.click("Undo the last step")
    assert yields(campaign)[0] == 25


def test_notes_covariates_and_amounts_as_made_are_typed_in_place(user, panel, campaign):
    for header, text in {"Note": "=dark powder", "Channel": "3", "Ni (wt%)": "10.2"}.items():
        user.click_cell(0, header)
        user.type_down(text)
    first = campaign.experiments().iloc[0]
    assert (first["note"], first["Channel"], first["Ni"], campaign.history().planned[0, 0]) == (
        "=dark powder",
        3,
        10.2,
        10,
    )


def test_selected_experiments_are_failed_withdrawn_excluded_and_repeated(user, panel, campaign):
    user.click_cell(2, YIELD)
    user.type_down("50")
    for row, entry in enumerate(["Mark as failed", "Withdraw", "Exclude from the model", "Repeat"]):
        mark(user, row, entry)
    assert user.column("State") == ["failed", "withdrawn", "excluded", "pending", "pending"]
    user.click_cell(0, "Id")
    user.click_cell(4, "Id", SHIFT)
    user.choose("Restore")
    user.choose("Include again")
    assert user.column("State") == ["pending", "pending", "measured", "pending", "pending"]
    user.choose("Undo")
    assert campaign.history().excluded.tolist() == [False, False, True, False, False]


def test_filters_narrow_rows_and_columns_and_a_selection_from_elsewhere_is_brought_into_view(user, panel):
    assert "La (wt%)" not in panel.table.table.headers
    panel.filters.search.setText("ni100")
    assert (user.column("Id"), panel.count.text()) == (["G1-04"], "1 of 4 experiments")
    assert "Fe (wt%)" not in panel.table.table.headers
    panel.filters.hide_unused.click()
    assert {"Fe (wt%)", "La (wt%)"} <= set(panel.table.table.headers)
    user.session.select(["G1-02"])
    assert panel.table.selected_rows() == [1]
    QTest.keyClick(panel.table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().splitlines()[1].startswith("G1-02\tpending\t40 wt% Ni, 60 wt% Fe")


def test_an_own_recipe_is_added_only_once_it_is_legal(user, panel, campaign):
    user.click_cell(0, "Id")
    user.click("Add a recipe…")
    dialog = user.dialog
    dialog.editors["Ni"].setText("15")
    user.click("Add")
    assert "105" in dialog.notices["failure"]
    dialog.editors["Fe"].setText("85")
    user.click("Add")
    assert not user.dialog and user.column("Recipe")[-1] == "15 wt% Ni, 85 wt% Fe"
    assert panel.table.selected_rows() == [4]


def test_a_comma_that_could_mark_thousands_is_not_taken_for_a_point(user, panel, campaign):
    user.click("Add a recipe…")
    for name, text in {"Ni": "15,000", "Fe": "85,0"}.items():
        user.dialog.editors[name].setText(text)
    user.click("Add")
    assert "15,000" in user.dialog.notices["failure"] and len(campaign.history()) == 4


def test_an_export_has_the_masses_to_weigh_and_never_overwrites_results(user, panel, answers, tmp_path):
    path = tmp_path / "bench.csv"
    answers += [path, path]
    user.click("Export sheet…")
    user.dialog.batch_mass.setValue(2)
    user.click("Export…")
    assert not user.dialog, user.dialog.notices["failure"]
    sheet = pd.read_csv(path)
    assert sheet["weigh Ni (g)"].tolist() == pytest.approx([0.2, 0.8, 1.4, 2])
    sheet.assign(**{YIELD: 5}).to_csv(path, index=False)
    user.click("Export sheet…")
    user.click("Export…")
    assert "failure" in user.dialog.notices and pd.read_csv(path)[YIELD].tolist() == [5] * 4


def test_a_likely_outlier_is_pointed_out(user, panel, campaign):
    nickel = np.arange(2, 100, 4)
    measured = 20 + nickel / 2 + np.random.default_rng(0).normal(0, 0.3, len(nickel))
    measured[12] = 4.5
    user.session.change(
        lambda: campaign.record(pd.DataFrame({"Ni": nickel, "Fe": 100 - nickel, "La": 0, "Yield": measured}))
    )
    user.waitUntil(lambda: "outliers" in panel.notices, 60_000)
    user.click("Select")
    assert campaign.experiments()["Yield"][panel.table.selected_rows()].tolist() == [4.5]


def test_a_design_with_stock_solutions_offers_the_dispensing_list(user, answers, tmp_path):
    campaign = Campaign.create(tmp_path / "methanol.softcombi", EXAMPLES["methanol"].design_path, seed=1)
    campaign.propose(48)
    user.open(campaign.path)
    user.go("Experiments")
    answers.append(tmp_path / "robot.csv")
    user.click("Export sheet…")
    assert user.dialog.batch_mass.value() == 1
    user.dialog.dispensing.click()
    user.click("Export…")
    assert list(pd.read_csv(tmp_path / "robot.csv")) == ["sample", "well", "stock", "volume (µL)"]


@pytest.mark.parametrize(("name", "mark"), [("English", "."), ("German", ",")])
def test_copied_results_have_the_systems_decimal_mark_and_are_pasted_back(user, panel, campaign, system, name, mark):
    user.click_cell(0, YIELD)
    user.type_down("<0.1", "12.5 +- 0.25")
    system(name)
    user.click_cell(0, YIELD)
    user.click_cell(1, YIELD, SHIFT)
    panel.table.copy()
    copied = QApplication.clipboard().text()
    assert copied == "<0.1\n12.5 ± 0.25\n".replace(".", mark)
    user.click_cell(2, YIELD)
    user.paste(copied)
    assert user.column(YIELD) == ["<0.1", "12.5 ± 0.25"] * 2


def test_a_pasted_number_that_may_be_thousands_goes_by_the_system(user, panel, campaign, system):
    system("German")
    user.click_cell(0, "<b>")
    user.paste("1,234\r\n")
    user.paste("2.500\r\n")
    assert "may be 2.5 or 2500" in panel.notices["failure"]
    user.paste("12 ± 1.200\r\n")
    assert "may be 1.2 or 1200" in panel.notices["failure"]
    assert campaign.experiments()["<b>"][0] == 1.234
