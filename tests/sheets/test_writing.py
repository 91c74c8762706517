import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.exporting.writing import write_sheet
from tests.sheets.lab import DESIGN, PENDING, RECIPES, asked, changed, plan, saved

MEASURED = History.of(DESIGN, RECIPES, [[0.1, 1 / 3], [np.nan, np.nan], [97.875, 1234.567]])
MEASURED.below_detection[0, 0] = MEASURED.excluded[2] = True
BOTH = pytest.mark.parametrize("ending", ["xlsx", "csv"])


def written(folder, history=PENDING, ending="xlsx", campaign_id="ours", **options):
    write_sheet(folder / f"plan.{ending}", history, campaign_id, "Reforming, generation 1", **options)
    return folder / f"plan.{ending}"


def typed(path, **cells):
    book = openpyxl.load_workbook(path)
    for address, value in cells.items():
        book.active[address] = value
    book.save(path)
    return path


def test_the_workbook_is_fit_for_the_bench(tmp_path):
    book = openpyxl.load_workbook(written(tmp_path, batch_mass=2, reasons=["a", "b", "c"]))
    sheet = book.worksheets[0]
    first = {header.value: cell for header, cell in zip(sheet[1], sheet[2], strict=True)}
    assert list(first)[:9] == [
        *("id", "Co (wt%)", "Pt (wt%)", "γ-Al2O3 (wt%)", "Temperature (°C)", "CO (vol%)", "Feed", "Yield (%)", "Rate")
    ]
    assert (book.sheetnames, sheet.freeze_panes) == (["Experiments", "Preparation", "What to do"], "B2")
    assert first["recipe"].value.startswith("2 wt% Co / γ-Al₂O₃")
    assert (first["weigh Co (g)"].value, first["why this recipe"].value) == (0.04, "a")
    assert first["Yield (%)"].value is None and first["Yield (%)"].fill.fgColor.rgb != first["id"].fill.fgColor.rgb
    assert first["Pt (wt%)"].number_format.startswith("0.00#")
    assert [(cell.value, cell.data_type) for cell in sheet["G"][1:]] == [
        ("=CH2 feed", "s"),
        ("None", "s"),
        ("007", "s"),
    ]


def test_a_csv_runs_no_formula_and_pads_no_number(tmp_path):
    with written(tmp_path, MEASURED, "csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["Feed"] for row in rows] == ["'=CH2 feed", "None", "007"]
    assert [row["Yield (%)"] for row in rows] == ["<0.1", "", "97.875"]


@BOTH
def test_an_export_holds_everything(tmp_path, ending):
    path = written(tmp_path, MEASURED, ending, batch_mass=1)
    assert not plan(path, MEASURED).settled() and not plan(path, MEASURED).remarks
    added = plan(path, History.of(DESIGN), answers={"campaign": "earlier"}).settled().additions
    for part in ("recipes", "below_detection", "states", "excluded"):
        np.testing.assert_array_equal(getattr(added, part), getattr(MEASURED, part))
    np.testing.assert_allclose(added.responses, MEASURED.responses, rtol=1e-14)


@BOTH
@settings(max_examples=25)
@given(st.text("=+-@'\",;\n<r>/_x0éγ ", min_size=1, max_size=8).map(str.strip).filter(bool))
def test_any_note_comes_back(tmp_path_factory, ending, note):
    noted = replace(PENDING, notes=np.array([note, "<r>a</r>", ""], object))
    found = changed(plan(written(tmp_path_factory.mktemp("note"), noted, ending)))
    assert found == {("G1-01", "note"): note, ("G1-02", "note"): "<r>a</r>"}


@BOTH
def test_a_round_trip_through_pandas_which_loses_none_and_007(tmp_path, ending):
    path = written(tmp_path, ending=ending)
    frame = (pd.read_csv(path) if ending == "csv" else pd.read_excel(path, engine="openpyxl")).iloc[1:]
    frame = frame.assign(**{"Yield (%)": [1.5, 2], "Feed": pd.to_numeric(frame["Feed"])})
    frame.to_csv(path) if ending == "csv" else frame.to_excel(path)
    assert changed(plan(path)) == {("G1-02", "Yield"): 1.5, ("G1-03", "Yield"): 2}


def test_another_campaigns_workbook_is_noticed_even_with_the_same_recipes(tmp_path):
    path = typed(written(tmp_path, campaign_id="theirs"), H2=5)
    assert asked(plan(path, accept=True)) == ["campaign"]
    assert changed(plan(path, answers={"campaign": "keep"})) == {("G1-01", "Yield"): 5}


@pytest.mark.parametrize(
    "cells", [{"H2": 5}, {"H2": "failed"}, {"I3": "=1+1"}, {"L2": "wet"}, {"B2": 2.03}, {"Z3": 1}, {"B9": 4}]
)
def test_a_sheet_with_entries_is_never_overwritten(tmp_path, cells):
    path = typed(written(tmp_path), **cells)
    before = path.read_bytes()
    with pytest.raises(SoftCombiError, match="Choose another name"):
        written(tmp_path)
    assert path.read_bytes() == before


@BOTH
def test_a_sheet_is_replaced_only_by_one_that_has_all_its_results(tmp_path, ending):
    written(tmp_path, ending=ending, batch_mass=1)
    written(tmp_path, History.of(DESIGN, RECIPES, generation=2), ending)
    written(tmp_path, MEASURED, ending)
    written(tmp_path, MEASURED, ending)
    with pytest.raises(SoftCombiError, match="holds results"):
        written(tmp_path, History.of(DESIGN, RECIPES, generation=2), ending)


def test_some_other_file_is_not_overwritten(tmp_path):
    saved(tmp_path, "apples,pears\n1,2\n", "plan.csv")
    with pytest.raises(SoftCombiError, match="something other"):
        written(tmp_path, ending="csv")


def test_a_sheet_that_is_still_open(tmp_path, monkeypatch):
    def locked(self, target):
        raise PermissionError

    path = written(tmp_path)
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(SoftCombiError, match="open in another program"):
        written(tmp_path)
    assert list(tmp_path.iterdir()) == [path]
    (tmp_path / "~$plan.xlsx").touch()
    with pytest.raises(SoftCombiError, match="open in Excel"):
        written(tmp_path)
