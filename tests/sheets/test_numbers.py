import pytest
from hypothesis import given
from hypothesis import strategies as st

from softcombi_gui.experiments.results import Above, Below, WithMargin
from softcombi_gui.sheets.numbers import parse
from softcombi_gui.sheets.units import units_agree
from tests.sheets.lab import asked, changed, plan, saved


def column(folder, name, *cells, separator="\t", **options):
    rows = [f"G1-0{row}{separator}{cell}" for row, cell in enumerate(cells, 1)]
    return plan(saved(folder, "\n".join([f"id{separator}{name}", *rows])), **options)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("12,5", 12.5),
        (" 12.5\xa0", 12.5),
        ("1 234,5", 1234.5),
        ("1\u202f234", 1234),
        ("1’234.5", 1234.5),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1,234,567", 1234567),
        ("0,123", 0.123),
        ("1,234E-03", 0.001234),
        ("−3", -3),
        ("+.5", 0.5),
        ("'12.5", 12.5),
        ("12.5 ± 0.3", WithMargin(12.5, 0.3)),
        ("12,5 +/- 0,3", WithMargin(12.5, 0.3)),
        (">99", Above(99)),
        ("≥ 90", Above(90)),
        ("< 0,1", Below(0.1)),
        ("≤2", Below(2)),
    ],
)
def test_spellings_of_a_number(tmp_path, text, value):
    assert changed(column(tmp_path, "Rate", text)) == {("G1-01", "Rate"): value}


@pytest.mark.parametrize(
    "text",
    [
        "n.d.",
        "12 ± 1.2.3",
        "~12",
        "12-15",
        "1.2.3",
        "12,34,5",
        "1_000",
        "inf",
        "1e999",
        "10²",
        "#DIV/0!",
        "12 5",
        "3 V",
    ],
)
def test_what_is_no_number_is_questioned_by_cell_even_with_accept(tmp_path, text):
    assert asked(column(tmp_path, "Rate", "1", text, accept=True)) == ["B3"]


@pytest.mark.parametrize("text", ["", "NA", "n/a", "-", "nan"])
def test_blanks_leave_the_experiment_pending(tmp_path, text):
    assert changed(column(tmp_path, "Rate", text)) == {}


@pytest.mark.parametrize(
    ("name", "cells", "separator", "options", "value"),
    [
        ("Rate", ["1,234", "12,5"], ";", {}, 1.234),
        ("Rate", ["1,234", "2,000.5"], ";", {}, 1234),
        ("Rate", ["1.234", "2.000,5"], ";", {}, 1234),
        ("Rate", ["1.234", "7"], ",", {}, 1.234),
        ("Yield", ["1,234", "7"], ";", {}, 1.234),
        ("Rate", ["1,234", "7"], ";", {"decimal": "."}, 1234),
        ("Rate", ["1,234", "7"], ";", {"decimal": ","}, 1.234),
    ],
)
def test_three_digits_after_a_mark_go_by_the_evidence(tmp_path, name, cells, separator, options, value):
    assert changed(column(tmp_path, name, *cells, separator=separator, **options))["G1-01", name] == value


@pytest.mark.parametrize("cells", [["1,234", "7"], ["1,234", "12.5"], ["1.234", "12,5"], ["1.234", "7"]])
def test_three_digits_after_a_mark_are_asked_about_without_evidence(tmp_path, cells):
    found = column(tmp_path, "Rate", *cells, separator=";", accept=True)
    assert asked(found) == ["decimal"]
    assert "may be 1.234 or 1234" in found.questions[0].cause


def test_a_percent_sign_goes_by_the_unit(tmp_path):
    assert changed(column(tmp_path, "Yield", "12.5 %")) == {("G1-01", "Yield"): 12.5}
    assert asked(column(tmp_path, "Rate", "85%")) == ["B"]
    assert changed(column(tmp_path, "Rate", "85%", answers={"B": "fraction"})) == {("G1-01", "Rate"): 0.85}
    assert changed(column(tmp_path, "Rate (%)", "85%")) == {("G1-01", "Rate"): 85}


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ("°C", "deg C", True),
        ("°C", "ºC", True),
        ("mL/min", "ml min⁻¹", True),
        ("wt%", "% wt.", True),
        ("wt%", "%", True),
        ("wt%", "mol%", False),
        ("°C", "K", False),
        ("V", "mV", False),
    ],
)
def test_units(one, other, agree):
    assert units_agree(one, other) == agree


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(".,"))
def test_any_float_is_read_back(value, mark):
    assert parse(repr(value).replace(".", mark)).value == value


@given(st.text("0123456789.,' e-+<%", max_size=9))
def test_any_text_gives_a_number_or_a_reason(text):
    written = parse(text)
    assert not (written.fault and written.value == written.value)


def test_a_short_utf_8_file_is_not_taken_for_windows_text(tmp_path):
    assert changed(plan(saved(tmp_path, "id;note\nG1-01;Cu₂\n"))) == {("G1-01", "note"): "Cu₂"}
