"""Results as they really come, loaded into a real campaign."""

import numpy as np
import pandas as pd
import pytest

from softcombi_gui.campaign.importing import plan_import
from softcombi_gui.design.xml import from_xml
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.importing.planning import earlier_data
from tests.sheets.lab import DESIGN, RECIPE_HEADER, XML, asked, changed, plan, saved


@pytest.fixture
def planned(campaign, tmp_path):
    return lambda text, **options: plan_import(campaign.snapshot(), saved(tmp_path, text), ImportOptions(**options))


@pytest.fixture
def load(campaign, planned):
    def load(text, **options):
        campaign.apply(planned(text, **options).settled())
        assert not planned(text, **options).settled(), "loading it twice must change nothing"
        return campaign.experiments().set_index("id")

    return load


def test_blank_failed_missing_and_below_detection(load, campaign):
    table = load("id,Yield,Rate,note,Lot\nG1-01,<0.1,,007,007\nG1-02,FAILED,,cracked,3\nG1-03,,,,\n")
    assert table["state"].tolist() == ["measured", "failed", "pending"]
    assert campaign.history().below_detection.tolist() == [[True, False], [False, False], [False, False]]
    assert table["note"].tolist() == ["007", "cracked", ""]
    assert table["Lot"].tolist()[:2] == ["007", 3]


def test_an_old_copy_with_blanks_erases_nothing(load, campaign, planned, tmp_path):
    campaign.export(tmp_path / "old.csv")
    load("id,Co,Yield,note,excluded\nG1-01,2.03,5,wet,yes\nG1-02,,failed,,\n")
    campaign.withdraw("G1-03")
    assert not plan_import(campaign.snapshot(), tmp_path / "old.csv").settled()


def test_a_corrected_value_keeps_its_history_and_an_old_copy_does_not_undo_it(load, planned, campaign):
    load("id,Yield\nG1-01,58\n")
    assert load("id,Yield\nG1-01,85\n").loc["G1-01", "Yield"] == 85
    assert campaign.corrections()[["old", "new"]].to_numpy().tolist() == [[58, 85]]
    old_copy = "id,Yield\nG1-01,58\nG1-02,7\n"
    assert asked(planned(old_copy)) == ["B2"]
    assert changed(planned(old_copy, answers={"B2": "blank"})) == {("G1-02", "Yield"): 7}


def test_a_failure_that_was_run_again_does_not_come_back(load, planned):
    load("id,Rate,Yield\nG1-01,,failed\n")
    assert load("id,Yield\nG1-01,40\n").loc["G1-01", "state"] == "measured"
    assert asked(planned("id,Rate,Yield\nG1-01,,failed\n")) == ["C2"]


def test_a_new_result_beside_a_stale_failed_is_asked_about(load, planned):
    load("id,state\nG1-01,failed\n")
    assert asked(planned("id,Yield,state\nG1-01,40,failed\n")) == ["C2"]
    assert load("id,Yield,state\nG1-01,40,failed\n", answers={"C2": "measured"}).loc["G1-01", "state"] == "measured"


def test_repeated_rows_are_replicates(load):
    table = load("id,Yield\nG1-01,10\nG1-02,5\nG1-01,11\nG1-01,\nG1-01,failed\n")
    replicates = table[table["sample"] == table.loc["G1-01", "sample"]]
    assert replicates["Yield"].fillna(-1).tolist() == [10, 11, -1]
    assert replicates["state"].tolist() == ["measured", "measured", "failed"]
    assert set(replicates["generation"]) == {1} and set(replicates["Feed"]) == {"=CH2 feed"}


def test_replicates_can_be_reordered_corrected_and_added_to(load):
    load("id,Yield\nG1-01,10\nG1-01,11\n")
    table = load("id,Yield\nG1-01,11\nG1-01,10.5\nG1-01,12\n")
    assert table["Yield"].dropna().tolist() == [10.5, 11, 12]


def test_a_little_off_plan_is_stored_as_made(load, campaign):
    assert load("id,Co,Temperature,Yield\nG1-01,2.03,204,5\n").loc["G1-01", "Co"] == 2.03
    assert campaign.history().planned[0, 0] == 2


@pytest.mark.parametrize(
    ("header", "cell"),
    [("Co", 203), ("Co", 0), ("Co", 0.2), ("Pt", 0.01), ("Feed", "Water"), ("Yield", 101), ("Yield", -1)],
)
def test_a_slip_is_questioned_by_cell(tmp_path, header, cell):
    path = saved(tmp_path, f"id,Rate,{header}\nG1-02,1,\nG1-01,2,{cell}\n")
    with pytest.raises(SoftCombiError, match=rf"results.csv: cell C3 \({header}\): It is {cell}"):
        plan(path).settled()
    assert changed(plan(path, accept=True))["G1-01", header] == cell
    assert changed(plan(path, answers={"C3": "keep"}))["G1-01", header] == cell
    assert changed(plan(path, answers={"C3": "skip"})) == {("G1-02", "Rate"): 1}


def test_an_answer_is_read_like_a_cell(tmp_path):
    path = saved(tmp_path, "id,Co\nG1-01,203\n")
    assert changed(plan(path, answers={"B2": "2,03"})) == {("G1-01", "Co"): 2.03}
    assert asked(plan(path, answers={"B2": "20.3"})) == ["B2"]


def test_equal_cells_are_one_question(tmp_path):
    path = saved(tmp_path, "id,Yield\nG1-01,n.d.\nG1-02,4\nG1-03,n.d.\n")
    assert asked(plan(path)) == ["B2+"]
    assert [str(cell) for cell in changed(plan(path, answers={"B2+": "<0.5"})).values()] == ["<0.5", "4.0", "<0.5"]


def test_fractions_among_percentages_are_asked_about(load, planned):
    load(f"{RECIPE_HEADER},Yield\n1,0,99,300,1,Water,60\n")
    text = "id,Yield\nG1-01,0.85\nG1-02,0.4\nG1-03,0.57\n"
    assert asked(planned(text)) == ["B"]
    assert load(text, answers={"B": "x * 100"})["Yield"].tolist() == [85, 40, 57, 60]


EARLIER = f"{RECIPE_HEADER},Yield,Rate\n3.33,,96.67,450,,NA,20,\n3.33,,96.67,450,,NA,20,\n1,0.1,,210,2,7,,\n"


def test_earlier_data_is_kept_off_the_steps_and_outside_the_bounds(load):
    table = load(EARLIER).iloc[3:]
    assert table[["Co", "Pt", "γ-Al2O3", "Temperature"]].to_numpy().tolist() == [
        [3.33, 0, 96.67, 450],
        [3.33, 0, 96.67, 450],
        [1, 0.1, 98.9, 210],
    ]
    assert table["Feed"].tolist() == ["NA", "NA", "007"]
    assert table["state"].tolist() == ["measured", "measured", "pending"]


def test_earlier_data_that_has_grown_adds_only_what_is_new(load):
    load(EARLIER)
    table = load(EARLIER.replace("7,,", "7,30,1").replace("20,\n", "20,2\n", 1) + "3.33,,96.67,450,,NA,22,\n")
    assert table["Yield"].tolist()[3:] == [20, 20, 30, 22]
    assert table["Rate"].sum() == 3


def test_a_correction_to_earlier_data_stands_when_it_is_loaded_again(load, campaign, planned):
    corrected = load(EARLIER).index[3]
    campaign.record(pd.DataFrame({"id": [corrected], "Yield": [2.0]}))
    assert not planned(EARLIER).settled()


def test_a_row_without_its_id_finds_its_pending_experiment(load):
    assert load(f"{RECIPE_HEADER},Yield\n12.5,1,86.5,400,5,007,9\n")["Yield"].fillna(0).tolist() == [0, 0, 9]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Co,Pt,Feed,Yield\n1,0,Water,5\n", "value Temperature"),
        (f"{RECIPE_HEADER},Yield\n1,0,99,,1,Water,5\n", "D2"),
        (f"{RECIPE_HEADER},Yield\n1,0,99,3000,1,Water,5\n", "D2"),
        (f"{RECIPE_HEADER},Yield\n203,0,98,300,1,Water,5\n", "A2"),
        (f"{RECIPE_HEADER},Yield\n1,0,99,300,1,Watre,5\n", "F2"),
        (f"{RECIPE_HEADER},Yield\n.01,0,.99,300,1,Water,5\n.1,0,.9,300,1,Water,6\n", "total Catalyst"),
        ("id,Yield\nG1-01,4\n,5\n", "A3"),
        ("id,Yield\nG1-01,4\nG1-09,5\n", "A3"),
        ("id,Yield,state\nG1-01,4,broken\n", "C2"),
    ],
)
def test_what_is_asked_of_incomplete_rows(tmp_path, text, key):
    assert asked(plan(saved(tmp_path, text))) == [key]


def test_a_missing_factor_can_be_given_and_fractions_scaled(tmp_path):
    path = saved(tmp_path, "Co,γ-Al2O3,Yield\n.07,.93,5\n.1,.9,6\n")
    found = plan(path, values={"Temperature": 250, "Feed": "None"}, answers={"total Catalyst": "scale"})
    np.testing.assert_array_equal(found.settled().additions.recipes[0], [7, 0, 93, 250, np.nan, 2])


def test_another_campaigns_csv_is_known_by_its_recipes(tmp_path):
    path = saved(tmp_path, f"id,{RECIPE_HEADER},Yield\nG1-01,9,1,90,300,2,NA,5\nG1-02,4,0,96,225,1,Water,6\n")
    assert asked(plan(path, accept=True)) == ["campaign"]
    changes = plan(path, answers={"campaign": "earlier"}).settled()
    assert (changes.updates, changes.additions.responses[:, 0].tolist()) == ([], [5, 6])


def test_one_setting_changed_throughout_is_not_another_campaign(tmp_path):
    assert asked(plan(saved(tmp_path, "id,Temperature,Yield\nG1-01,300,5\nG1-03,300,6\n"))) == ["B2", "B3"]


def test_ids_that_only_number_the_rows_are_earlier_data(tmp_path):
    assert len(plan(saved(tmp_path, f"ID,{RECIPE_HEADER},Yield\n1,9,1,90,300,2,NA,5\n")).settled().additions) == 1


def test_a_campaigns_own_table_goes_back_in(load, campaign):
    load("id,Yield,Rate,excluded,Lot\nG1-01,<0.1,2,x,A\nG1-02,failed,,,\n")
    assert campaign.record(campaign.experiments()) == "Nothing changed"
    frame = campaign.experiments().set_index("id").convert_dtypes()
    frame.loc["G1-03", "Yield"] = 0.5
    assert campaign.record(frame) == "Recorded 1 result"


def test_record_names_the_cell_and_stores_nothing(campaign):
    frame = pd.DataFrame({"id": ["G1-01", "G1-02"], "Yield": np.array([0.3, 140], np.float32)})
    with pytest.raises(SoftCombiError, match=r"G1-02.*Yield.*above its maximum of 100.*accept=True"):
        campaign.record(frame)
    assert campaign.status().measured == 0
    campaign.record(frame, accept=True)
    assert campaign.history().responses[:2, 0].tolist() == [0.3, 140]


def test_earlier_data_with_no_campaign(tmp_path):
    assert earlier_data(DESIGN, saved(tmp_path, EARLIER)).responses[:, 0].tolist() == [20, 20]


def test_a_replicate_is_of_the_sample_as_made_but_has_its_own_test_conditions(load):
    table = load("id,Co,Temperature,Yield\nG1-01,2.03,204,10\nG1-01,2,200,11\nG1-01,,,12\n").dropna(subset="Yield")
    assert table[["Co", "Temperature"]].to_numpy().tolist() == [[2.03, 204], [2.03, 200], [2.03, 204]]


def test_options_numbered_as_in_a_paper(tmp_path):
    text = f"{RECIPE_HEADER},Yield\n1,0,99,300,1,water (4),5\n"
    assert plan(saved(tmp_path, text)).settled().additions.recipes[0, -1] == 0
    assert asked(plan(saved(tmp_path, text + "1,0,99,300,1,Water (5),5\n"))) == ["F2", "F3"]


def test_an_old_export_brings_back_no_note_amount_or_verdict(load, campaign, tmp_path):
    load("id,Co,Yield,note,excluded,Lot\nG1-01,2.03,5,wet,yes,A\nG1-02,,6,,,\n")
    campaign.export(tmp_path / "old.xlsx")
    load("id,Co,note,excluded,Lot,state\nG1-01,2.04,dry,no,B,\nG1-02,,,,,failed\n")
    found = campaign.preview(tmp_path / "old.xlsx")
    assert not found.settled() and "left as stored" in found.remarks[-1]


def test_a_csv_of_another_design_with_the_same_ids_and_response_is_noticed(tmp_path):
    text = "id,Ni,Fe,Yield (%),state,sample,generation\nG1-01,40,60,5,pending,S1-01,1\n"
    assert asked(plan(saved(tmp_path, text))) == ["campaign"]


def test_a_failed_first_row_is_no_unit_row(tmp_path):
    assert changed(plan(saved(tmp_path, "id,Yield,note\nG1-01,failed,(wet)\n")))["G1-01", "state"] == "failed"


def test_a_sheet_from_before_a_renaming_still_loads(campaign, tmp_path):
    campaign.revise(from_xml(XML.replace("Yield", "Conversion")), renames={"Yield": "Conversion"})
    campaign.load(saved(tmp_path, "id,Yield (%)\nG1-02,5\n"))
    assert campaign.experiments()["Conversion"][1] == 5


def test_earlier_data_marked_as_failed_since_is_not_added_again(load, campaign, planned):
    campaign.fail(load(EARLIER).index[3])
    assert not planned(EARLIER).settled()


def test_a_failure_with_no_id_does_not_condemn_an_earlier_result(load):
    load(f"{RECIPE_HEADER},Yield\n7,0,93,250,,NA,5\n")
    table = load(f"{RECIPE_HEADER},Yield,Rate\n7,0,93,250,,NA,failed,2\n")
    assert table["state"].tolist()[3:] == ["measured", "failed"]


def test_a_typed_number_means_the_same_wherever_it_is_typed(campaign):
    recipe = {"Co": "0,5", "Pt": "0,05", "γ-Al2O3": "99,45", "Temperature": 200, "Feed": "Water"}
    added = campaign.add(recipe)
    campaign.record(pd.DataFrame({"id": [added], "Yield": ["0,5"]}))
    row = campaign.experiments().set_index("id").loc[added]
    assert row[["Co", "Pt", "Yield"]].tolist() == [0.5, 0.05, 0.5]
    with pytest.raises(SoftCombiError, match=r"may be 1\.25 or 1250"):
        campaign.add(recipe | {"Co": "1,250"})
    with pytest.raises(SoftCombiError, match="not a number"):
        campaign.add(recipe | {"Co": "<1"})
