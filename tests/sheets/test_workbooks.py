import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.results import Below
from softcombi_gui.sheets.reading import read_table
from tests.sheets.lab import RECIPE_HEADER, asked, changed, plan, saved

FILES = Path(__file__).parent / "files"
HEADER = ["id", "Yield", "Rate"]


def workbook(folder, edit=lambda book: None, **worksheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in worksheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(folder / "results.xlsx")
    return folder / "results.xlsx"


def formatted(number_format):
    return lambda book: setattr(book.active["B2"], "number_format", number_format)


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_as_libreoffice_saves_them(ending):
    """Under a title and one column in: 57% as a percentage, "<0.1", =1.5*2, =1/0, and a formula that gives ""."""
    path = FILES / f"libreoffice.{ending}"
    assert [(question.key, question.cause) for question in plan(path).questions] == [
        ("C6", "It holds the error #DIV/0!.")
    ]
    expected = {("G1-01", "Yield"): 57, ("G1-02", "Yield"): Below(0.1), ("G1-02", "Rate"): 3}
    assert changed(plan(path, answers={"C6": "blank"})) == expected


@pytest.mark.parametrize(("number_format", "value"), [("0%", 85), ("0.0 %;[Red]-0.0 %", 85), ('0.00"%"', 0.85)])
def test_a_cell_formatted_as_percent_is_read_as_it_shows(tmp_path, number_format, value):
    path = workbook(tmp_path, formatted(number_format), Results=[HEADER, ["G1-01", 0.85]])
    assert changed(plan(path)) == {("G1-01", "Yield"): value}


def test_a_percentage_typed_into_a_percent_format_is_questioned(tmp_path):
    assert asked(plan(workbook(tmp_path, formatted("0%"), Results=[HEADER, ["G1-01", 85]]))) == ["B2"]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("#N/A", "error #N/A"), ("=2*6", "no stored value"), (datetime.date(2024, 5, 12), "date"), (True, "not a number")],
)
def test_cells_without_a_number_are_questioned(tmp_path, cell, cause):
    [question] = plan(workbook(tmp_path, Results=[HEADER, ["G1-01", 1], ["G1-02", None, cell]])).questions
    assert question.key == "C3" and cause in question.cause


def test_a_formula_that_was_stored_as_zero_is_not_zero(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "results.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write_row(1, 0, ["G1-01", "=2*6", 0])
    assert asked(plan(tmp_path / "results.xlsx")) == ["B2"]


def test_merged_cells_hold_for_each_row(tmp_path):
    rows = [HEADER, [None, "%"], ["G1-01", 5], [None, 6]]
    found = plan(workbook(tmp_path, lambda book: [book.active.merge_cells(at) for at in ("A1:A2", "A3:A4")], R=rows))
    assert changed(found) == {("G1-01", "Yield"): 5}
    assert found.changes.additions.responses[0, 0] == 6


def test_results_are_found_on_any_worksheets_but_hidden_ones(tmp_path):
    path = workbook(
        tmp_path,
        lambda book: setattr(book["Old"], "sheet_state", "hidden"),
        Notes=[["Calibration"], ["id", "note"], ["G1-01", "x"]],
        Old=[HEADER, ["G1-01", 99]],
        Monday=[HEADER, ["G1-01", 5], ["G1-02"]],
        Tuesday=[HEADER, ["G1-01", 5], ["G1-02", 6]],
    )
    assert changed(plan(path)) == {("G1-01", "Yield"): 5, ("G1-02", "Yield"): 6}
    assert plan(path).changes.additions is None
    assert changed(plan(path, worksheets=["old"])) == {("G1-01", "Yield"): 99}


def test_worksheets_that_disagree_are_asked_about(tmp_path):
    path = workbook(tmp_path, Raw=[HEADER, ["G1-01", 5]], Corrected=[HEADER, ["G1-01", 6]])
    assert asked(plan(path)) == ["worksheet"]
    assert changed(plan(path, answers={"worksheet": "Corrected"})) == {("G1-01", "Yield"): 6}


def test_earlier_data_on_worksheets_that_grow_counts_once(tmp_path):
    header, *rows = [[*RECIPE_HEADER.split(","), "Yield"], *([co, 0, 100 - co, 300, 1, "NA", 5] for co in (1, 2))]
    assert len(plan(workbook(tmp_path, A=[header, rows[0]], B=[header, *rows])).settled().additions) == 2
    apart = workbook(tmp_path, A=[header, rows[0]], B=[header, rows[1]])
    assert asked(plan(apart)) == ["worksheet"]
    assert len(plan(apart, answers={"worksheet": "all"}).settled().additions) == 2


def test_a_question_names_its_worksheet(tmp_path):
    path = workbook(tmp_path, A=[HEADER, ["G1-01", 5]], B=[HEADER, ["G1-02", "high"]])
    assert asked(plan(path)) == ["B!B2"]
    assert changed(plan(path, answers={"B!B2": 9})) == {("G1-01", "Yield"): 5, ("G1-02", "Yield"): 9}


def test_a_lone_far_cell_is_refused_before_it_fills_the_memory(tmp_path):
    path = workbook(tmp_path, lambda book: book.active.cell(1_000_000, 16_000, 1), Results=[HEADER])
    with pytest.raises(SoftCombiError, match="more than 200,000 rows"):
        plan(path)


def test_far_cells_that_are_only_formatted_do_not_count(tmp_path):
    def edit(book):
        book.active.cell(1_000_000, 16_000).number_format = "0.0"

    assert changed(plan(workbook(tmp_path, edit, Results=[HEADER, ["G1-01", 5]]))) == {("G1-01", "Yield"): 5}


def test_repeated_rows_of_an_ods_count_towards_the_limit(tmp_path):
    with zipfile.ZipFile(FILES / "libreoffice.ods") as source, zipfile.ZipFile(tmp_path / "big.ods", "w") as big:
        repeated = b'<table:table-row table:number-rows-repeated="900000000" '
        for name in source.namelist():
            big.writestr(name, source.read(name).replace(b"<table:table-row ", repeated, 1))
    with pytest.raises(SoftCombiError, match="more than 200,000 rows"):
        plan(tmp_path / "big.ods")


def test_a_zip_bomb_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.filelist[0].file_size = 2**31 - 2
    with pytest.raises(SoftCombiError, match="unpacks to more than"):
        plan(tmp_path / "bomb.xlsx")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a,b\n" * 200_101, "200,000 rows"), ("a," * 5001, "5,000 columns"), ("a" * 50_000_001, "50 MB")],
    ids=["rows", "columns", "bytes"],
)
def test_text_files_past_the_limits_are_refused(tmp_path, text, cause):
    with pytest.raises(SoftCombiError, match=cause):
        plan(saved(tmp_path, text))


def test_a_plain_sheet_with_no_design(tmp_path):
    text = "Screening\n\nCatalyst;T;Yield;\n;°C;%;\nA;200;12,5 %;\nNA;250;<0,2;\n1;300;failed;\n"
    table = read_table(saved(tmp_path, text)).fillna(-1)
    assert table.to_dict("list") == {
        "Catalyst": ["A", "NA", "1"],
        "T (°C)": [200, 250, 300],
        "Yield (%)": [12.5, 0.1, -1],
    }
    with pytest.raises(SoftCombiError, match=r"cell B3: 'oops' is not a number"):
        read_table(saved(tmp_path, "a,b\n1,2\n3,oops\n4,5\n"))
