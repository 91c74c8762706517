import pytest

from softcombi_gui.errors import SoftCombiError
from tests.sheets.lab import asked, changed, plan, saved

CLEAN = "id,Co,Temperature (°C),Yield,Rate\nG1-01,2,200,12.5,3\nG1-03,12.5,400,80,0.25\n"
RESULTS = {("G1-01", "Yield"): 12.5, ("G1-01", "Rate"): 3, ("G1-03", "Yield"): 80, ("G1-03", "Rate"): 0.25}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, FIRST, SECOND = CLEAN.splitlines(keepends=True)

VARIATIONS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(" (°C)", "").replace(",", "   "),
    "decimal commas": GERMAN,
    "quoted decimal commas": CLEAN.replace("12.5", '"12,5"').replace("0.25", '"0,25"'),
    "declared separator": "sep=;\n" + GERMAN,
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "padded": CLEAN.replace(",", " , "),
    "title rows": "Run 4, reactor B, 2 May\n\nOperator;JS\n" + GERMAN,
    "unit row": "id,Co,Temperature,Yield,Rate\n-,wt%,[°C],(%),1/s\n" + FIRST + SECOND,
    "empty rows": "\n" + HEADER + ",,,,\n" + FIRST + "\n\n" + SECOND + ",,,,\n",
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "separator ends each row": HEADER + (FIRST + SECOND).replace("\n", ",\n"),
    "reordered": "Rate,Yield,id\n0.25,80,G1-03\n3,12.5,G1-01\n",
    "upper case": CLEAN.upper().replace("CO,", "CO (WT%),"),
    "lower case": CLEAN.lower().replace("co,", "co (wt%),"),
    "other unit spellings": "ID,Co / wt%,Temperature [deg C],Yield %,rate_\n" + FIRST + SECOND,
    "percent signs": CLEAN.replace("12.5,3", "12.5 %,3").replace("80", "80%"),
    "units in cells": CLEAN.replace("200", "200 °C"),
    "repeated header": HEADER + FIRST + HEADER + SECOND,
    "totals and a remark": CLEAN + "Mean,7,300,46,1.6\nMeasured on the new GC\n",
    "a column of one's own": "".join(f"{line},{n or 'GC area'}\n" for n, line in enumerate(CLEAN.splitlines())),
}


@pytest.mark.parametrize("kind", VARIATIONS)
def test_a_variation_reads_like_the_clean_file(tmp_path, kind):
    found = plan(saved(tmp_path, VARIATIONS[kind]))
    assert changed(found) == RESULTS
    assert found.changes.additions is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    text = "id\tTemperature (°C)\tYield\tnote\nG1-01\t200\t5\tgrün, 5 µm\n"
    found = changed(plan(saved(tmp_path, text, "results.txt", encoding)))
    assert found == {("G1-01", "Yield"): 5, ("G1-01", "note"): "grün, 5 µm"}


def test_a_decimal_comma_between_commas_is_not_read_as_two_cells(tmp_path):
    found = plan(saved(tmp_path, "id,Yield,Rate\nG1-01,12,5,3\nG1-02,7,4\n"))
    assert asked(found) == ["A2"]
    assert not found.changes


def test_an_unclosed_quotation_mark_does_not_swallow_rows(tmp_path):
    with pytest.raises(SoftCombiError, match=r"Row 2 .* quotation mark"):
        plan(saved(tmp_path, 'id,Yield,note\nG1-01,5,"wet\nG1-02,7,\n'))


def test_case_tells_cobalt_from_carbon_monoxide(tmp_path):
    assert changed(plan(saved(tmp_path, "id,CO,Co\nG1-01,1.1,2.1\n"))) == {("G1-01", "CO"): 1.1, ("G1-01", "Co"): 2.1}
    assert changed(plan(saved(tmp_path, "id,co,CO\nG1-01,2.1,1.1\n"))) == {("G1-01", "CO"): 1.1, ("G1-01", "Co"): 2.1}
    assert asked(plan(saved(tmp_path, "id,co,Yield\nG1-01,2.1,5\n"))) == ["column B"]
    assert asked(plan(saved(tmp_path, "ID,CO,co,YIELD\nG1-01,2,1,5\n"))) == ["column C"]


def test_an_exact_name_wins_over_another_case(tmp_path):
    assert changed(plan(saved(tmp_path, "id,yield,Yield\nG1-01,1,2\n"))) == {("G1-01", "Yield"): 2}


def test_two_columns_for_one_response_are_asked_about(tmp_path):
    path = saved(tmp_path, "id,Yield,Yield\nG1-01,1,2\n")
    assert asked(plan(path)) == ["column C"]
    assert changed(plan(path, answers={"column C": "Yield"})) == {("G1-01", "Yield"): 2}
    assert changed(plan(path, answers={"column C": "ignore"})) == {("G1-01", "Yield"): 1}


def test_an_empty_column_gives_way_to_a_filled_one_of_the_same_name(tmp_path):
    assert changed(plan(saved(tmp_path, "id,Yield (%),yield\nG1-01,,2\n"))) == {("G1-01", "Yield"): 2}


def test_a_misspelt_header_is_asked_about(tmp_path):
    found = plan(saved(tmp_path, "id,Yeild,Rate\nG1-01,1,2\n"))
    assert "much like 'Yield'" in str(found.questions[0])


def test_the_mapping_can_be_stated(tmp_path):
    path = saved(tmp_path, "Versuch,Ausbeute,Rate,\nG1-01,5,6,7\n")
    assert asked(plan(path)) == ["columns"]
    columns = {"Versuch": "id", "Ausbeute": "Yield", "Rate": "", "D": "Rate"}
    assert changed(plan(path, columns=columns)) == {("G1-01", "Yield"): 5, ("G1-01", "Rate"): 7}
    with pytest.raises(SoftCombiError, match="Did you mean 'Ausbeute'"):
        plan(path, columns={"Ausbeut": "Yield"})


def test_another_unit_is_asked_about_and_converted(tmp_path):
    path = saved(tmp_path, "id,Temperature (K),Yield\nG1-01,475.15,5\n")
    [question] = plan(path, accept=True).questions
    assert (question.key, next(iter(question.choices))) == ("B", "x - 273.15")
    assert changed(plan(path, answers={"B": "x - 273.15"}))["G1-01", "Temperature"] == 202


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "neither"), (b"PK\x03\x04 cut short", "damaged")],
)
def test_what_is_no_sheet_is_refused(tmp_path, content, cause):
    (tmp_path / "results.xlsx").write_bytes(content)
    with pytest.raises(SoftCombiError, match=f"results.xlsx: .*{cause}"):
        plan(tmp_path / "results.xlsx")


def test_an_error_in_the_first_column_is_not_taken_for_a_comment(tmp_path):
    assert asked(plan(saved(tmp_path, "Yield,id\n#DIV/0!,G1-01\n# checked,twice\n5,G1-02\n"))) == ["A2"]
