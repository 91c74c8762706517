"""Sheets on systems with other regional settings, and on their way from one to another."""

import csv
import itertools
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from softcombi_gui import EXAMPLES, Campaign
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.results import Above, Below, WithMargin
from softcombi_gui.regional import Punctuation
from softcombi_gui.sheets.exporting.writing import write_table
from softcombi_gui.sheets.reading import read_table
from tests.sheets.lab import DESIGN, RECIPES, asked, changed, plan, saved
from tests.sheets.test_writing import MEASURED, written

NOTES = [
    ("Polish", "cp1250", "żółty osad, źle się sączy"),
    ("Polish", "cp1250", "są"),
    ("Russian", "cp1251", "жёлтый осадок"),
    ("Russian", "cp1251", "да"),
    ("Turkish", "cp1254", "sıcak"),
    ("German", "cp1252", "grün, très sec, 5 m²"),
    ("Linux", "cp1252", "grün, très sec, 5 m²"),
]


@pytest.mark.parametrize(("name", "code_page", "note"), NOTES)
@pytest.mark.parametrize("encoding", ["", "utf-8", "utf-8-sig", "utf-16"])
def test_text_is_read_in_the_systems_code_page_or_in_unicode(tmp_path, system, name, code_page, note, encoding):
    system(name)
    text = f"id;Temperature (°C);Yield;note\r\nG1-01;200;12,5;{note}\r\n"
    found = plan(saved(tmp_path, text, encoding=encoding or code_page))
    assert changed(found) == {("G1-01", "Yield"): 12.5, ("G1-01", "note"): note}
    assert any(code_page in remark for remark in found.remarks) == (not encoding)


def test_another_systems_letters_come_with_the_remedy(tmp_path):
    path = saved(tmp_path, "T;Выход\n300;1\n350;2\n400;4\n", encoding="cp1251")
    assert any("CSV UTF-8" in remark for remark in Campaign.suggest(path).remarks)
    with pytest.raises(SoftCombiError, match="CSV UTF-8"):
        plan(saved(tmp_path, "id;note\nG1-01;šťáva\n", encoding="cp1250"))  # cp1252 has no letter for ť


def test_signs_that_all_code_pages_share_need_no_remark(tmp_path):
    text = "id;Temperature (°C);Yield;Rate\nG1-01;200;5 ± 1;2\n"
    assert not plan(saved(tmp_path, text, encoding="cp1252")).remarks


@pytest.mark.parametrize(
    ("name", "separator", "yields"),
    [
        ("English", ",", ["<0.1", "", "97.875"]),
        ("German", ";", ["<0,1", "", "97,875"]),
        ("Swiss", ";", ["<0.1", "", "97.875"]),
    ],
)
def test_a_sheet_has_the_systems_separator_and_decimal_mark(tmp_path, system, name, separator, yields):
    system(name)
    with written(tmp_path, MEASURED, "csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter=separator))
    assert [row["Yield (%)"] for row in rows] == yields
    assert rows[2]["recipe"].startswith("12.5 wt% Co")


def test_a_table_has_them_too_and_its_text_stays_as_it_is(tmp_path, system):
    system("German")
    write_table(
        tmp_path / "a.csv", [["v1.2; b", -1.5e-7, 3, True, None, Below(0.1), Above(9.5), WithMargin(1.5, 0.25)]]
    )
    text = (tmp_path / "a.csv").read_text(encoding="utf-8-sig")
    assert text == '"v1.2; b";-1,5e-07;3;True;;<0,1;≥9,5;1,5 ± 0,25\n'


@pytest.mark.parametrize(("writer", "reader"), list(itertools.product(["English", "German", "Swiss"], repeat=2)))
def test_a_sheet_gives_the_same_numbers_on_another_system(tmp_path, system, writer, reader):
    system(writer)
    path = written(tmp_path, MEASURED, "csv", batch_mass=1)
    system(reader)
    added = plan(path, History.of(DESIGN), answers={"campaign": "earlier"}).settled().additions
    np.testing.assert_array_equal(added.recipes, MEASURED.recipes)
    np.testing.assert_allclose(added.responses, MEASURED.responses, rtol=1e-14)
    written(tmp_path, MEASURED, "csv")  # it is known as ours, and so is replaced


@pytest.mark.parametrize("reader", ["English", "German"])
def test_a_sheet_with_only_three_decimals_is_asked_about(tmp_path, system, reader):
    system("German")
    path = written(tmp_path, History.of(DESIGN, RECIPES[:1], [[5, 1.234]]), "csv")
    system(reader)
    assert asked(plan(path)) == ["decimal"]
    assert changed(plan(path, decimal=","))["G1-01", "Rate"] == 1.234


@pytest.mark.parametrize("name", ["German", "Swiss"])
def test_such_a_sheet_is_replaced_only_if_its_results_are_stored(tmp_path, system, name):
    system(name)
    for _ in range(2):
        written(tmp_path, History.of(DESIGN, RECIPES[:1], [[5, 1.234]]), "csv")
    with pytest.raises(SoftCombiError, match="holds results"):
        written(tmp_path, History.of(DESIGN, RECIPES[:1], [[5, 1234]]), "csv")


@pytest.mark.parametrize("reader", ["English", "German"])
@pytest.mark.parametrize("row", ['id,Rate\nG1-01,"1,234"', "id;Rate\nG1-01;1.234", "id\tRate\nG1-01\t1.234"])
def test_what_may_be_thousands_is_asked_about_on_any_system(tmp_path, system, reader, row):
    system(reader)
    assert asked(plan(saved(tmp_path, row), accept=True)) == ["decimal"]


@pytest.mark.parametrize("header", ["Yield", "Yield, %", "Yield (%)"])
@pytest.mark.parametrize("cells", ["12,5\n1,234\n7,25", "12.5\n1.234\n7.25", '"12,5"\n"1,234"\n"7,25"'])
def test_a_file_of_one_column_is_not_split_at_its_decimal_commas(tmp_path, header, cells):
    assert read_table(saved(tmp_path, f"{header}\n{cells}\n")).iloc[:, 0].tolist() == [12.5, 1.234, 7.25]


@pytest.mark.parametrize("cells", ["1,234\n2,500", "1.234\n2.500"])
def test_one_column_that_may_be_thousands_is_refused(tmp_path, cells):
    with pytest.raises(SoftCombiError, match="decimals or thousands"):
        read_table(saved(tmp_path, f"Rate\n{cells}\n"))


@pytest.mark.parametrize("header", ["T,Yield", "T, Yield"])
def test_two_columns_of_whole_numbers_stay_two(tmp_path, header):
    rows = "300,5\n350,7".replace(",", ", " if " " in header else ",")
    assert read_table(saved(tmp_path, f"{header}\n{rows}")).to_dict("list") == {"T": [300, 350], "Yield": [5, 7]}


def test_a_comma_before_text_is_no_decimal_mark(tmp_path):
    table = read_table(saved(tmp_path, "T, Support\n300,SiO2\n350,TiO2\n"))
    assert table.to_dict("list") == {"T": [300, 350], "Support": ["SiO2", "TiO2"]}


def test_a_robots_list_is_always_plain_and_a_program_can_ask_for_plain_sheets(tmp_path, system, monkeypatch):
    campaign = Campaign.create(tmp_path / "a.softcombi", EXAMPLES["methanol"].design_path, seed=1)
    campaign.propose(6)
    system("German")
    campaign.export_dispensing(tmp_path / "robot.csv", 2)
    assert pd.read_csv(tmp_path / "robot.csv")["volume (µL)"].dtype == float
    campaign.export(tmp_path / "german.csv")
    monkeypatch.setenv("SOFTCOMBI_CSV", "plain")
    campaign.export(tmp_path / "plain.csv")
    german = pd.read_csv(tmp_path / "german.csv", sep=";", decimal=",")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "plain.csv"), german)
    monkeypatch.setenv("SOFTCOMBI_CSV", "comma")
    with pytest.raises(SoftCombiError, match="SOFTCOMBI_CSV"):
        campaign.propose(3, out=tmp_path / "next.csv")
    assert len(campaign.history()) == 6


@pytest.mark.parametrize(("settings", "used"), [(",.", ",."), (";,", ";,"), (",,", ";,"), ("|.", "|."), ("؛٫", ";.")])
def test_odd_settings_give_a_file_that_can_be_read_back(settings, used):
    assert Punctuation.of(*settings) == tuple(used)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no glibc locales")
@pytest.mark.skipif(not Path("/usr/share/i18n/locales/de_DE").exists(), reason="needs glibc's locale sources")
def test_a_real_locale_is_read_and_the_process_keeps_its_own(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    program = "import locale, softcombi_gui.regional as r; print(*r.punctuation(), locale.str(1.5))"
    for name, expected in {"de_DE": "; , 1.5", "not_installed": ", . 1.5"}.items():
        environment = os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": name, "SOFTCOMBI_CSV": ""}
        # With no site-packages: in an ASCII locale, Python cannot read an editable install whose path has accents.
        command = [sys.executable, "-S", "-c", program]
        printed = subprocess.check_output(command, cwd=Path(__file__).parents[2], env=environment, text=True)
        assert printed.strip() == expected
