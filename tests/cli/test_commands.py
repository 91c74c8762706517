import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from softcombi_gui import Campaign, __version__
from softcombi_gui.cli import console
from softcombi_gui.cli.app import for_window, run_command
from softcombi_gui.jobs import Progress
from softcombi_gui.models.registry import MODELS
from softcombi_gui.models.selection.grid import SearchSettings
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.strategies.registry import STRATEGIES
from softcombi_gui.studies.catalogue import STUDIES
from tests.campaign.lab import XML, measured, row, started


@pytest.fixture
def softcombi(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder with d.xml and c.softcombi, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    Path("d.xml").write_text(XML, "utf-8")
    started("c.softcombi")

    def run(line, status=0):
        assert run_command(shlex.split(line)) == status, capsys.readouterr()
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_check_gives_the_range_that_each_element_can_reach(softcombi):
    Path("d.xml").write_text(XML.replace('name="Zn" min="0" max="100"', 'name="Zn" min="10" max="20"'), "utf-8")
    printed = softcombi("check d.xml")
    assert "40 to 90 wt%, in steps of 5" in printed
    assert f"{3 * 9 * 3 * 11} recipes" in printed
    assert "maximize Conversion * Selectivity / 100" in printed


def test_the_whole_loop(softcombi):
    assert "seed 5" in softcombi("new n.softcombi --design d.xml --seed 5")
    softcombi("propose n.softcombi --size 6 --samples 3 --batch-mass 2 --out g1.xlsx")
    sheet = pd.read_excel("g1.xlsx", engine="openpyxl")
    assert (len(sheet), sheet["sample"].nunique()) == (6, 3)
    assert sheet["weigh Cu (g)"].tolist() == pytest.approx(sheet["Cu (wt%)"] / 50)
    sheet.assign(**{"Conversion (%)": [10, 20, 60, 30, 40, 50], "Selectivity (%)": 50}).to_excel("r.xlsx", index=False)
    softcombi("import n.softcombi r.xlsx")
    assert "Generation 1 is complete: 6 results" in (status := softcombi("status n.softcombi"))
    assert status.partition("recipe\n")[2].split()[:4] == ["G1-03", "60", "50", "30"]
    softcombi("propose n.softcombi --size 4 --reference g1-01 --repeat-best --set searcher=ga --out g2.csv")
    softcombi("export n.softcombi --out all.csv")
    everything = pd.read_csv("all.csv")
    assert everything["state"].tolist() == ["measured"] * 6 + ["pending"] * 4
    assert set(sheet["sample"][[0, 2]]) <= set(everything["sample"][6:])
    assert Campaign.open("n.softcombi").generations()[1].settings["searcher"] == "ga"


def test_an_example_by_name_keeps_its_virtual_lab(softcombi):
    softcombi("new g.softcombi --design gold")
    assert Campaign.open("g.softcombi").example == "gold"


def test_single_experiments_by_hand(softcombi):
    assert "G1-01" in softcombi("add c.softcombi Cu=70 Zn=30 Method=Dry Temperature=240")
    assert "G1-02 and G1-03" in softcombi("replicate c.softcombi G0-01 G0-02")
    softcombi("record c.softcombi G1-01 'Conversion=<0.5' Cu=70.2 Channel=3")
    for line in ["withdraw G1-02", "fail G1-03", "exclude G0-01 G0-02", "include G0-02", "restore G1-02"]:
        softcombi(line.replace(" ", " c.softcombi ", 1))
    softcombi("note c.softcombi G1-01 '[bold]grey[/] :fire:'")
    campaign = Campaign.open("c.softcombi")
    assert list(campaign.history().states[4:]) == ["measured", "pending", "failed"]
    assert campaign.history().ids[campaign.history().excluded].tolist() == ["G0-01"]
    assert row(campaign, "G1-01")[["Cu", "Channel", "Conversion below detection"]].tolist() == [70.2, 3, True]
    softcombi("record c.softcombi G1-01 Selectivity=50")
    assert " <0.5 " in softcombi("status c.softcombi")
    softcombi("note c.softcombi G1-01 'black\x1b[2J'")
    assert "[bold]grey[/] :fire:  black?[2J" in softcombi("log c.softcombi --corrections")
    assert softcombi("undo c.softcombi") == "Undid: Changed the note of G1-01.\n"


def test_outliers_names_a_slipped_decimal_point(softcombi):
    softcombi("new n.softcombi --design d.xml --seed 2")
    campaign = Campaign.open("n.softcombi")
    results = measured(campaign.propose(30))
    results.loc[4, "Selectivity"] /= 10
    campaign.record(results, accept=True)
    assert softcombi("outliers n.softcombi").startswith("G1-05: ")


def test_a_design_is_written_out_edited_and_revised(softcombi):
    softcombi("design c.softcombi --out e.xml")
    edited = Path("e.xml").read_text("utf-8").replace("°C", "K").replace("Gel", "Sol")
    pressure = '<condition name="Gas"><element name="p" levels="1 5"/></condition></design>'
    Path("e.xml").write_text(edited.replace("</design>", pressure), "utf-8")
    asked = softcombi("revise c.softcombi --design e.xml", status=1)
    assert '--value "p=' in asked
    assert '--convert "Temperature=' in asked
    line = "revise c.softcombi --design e.xml --value p=5 --convert 'Temperature=x + 273' --rename Gel=Sol"
    assert "Nothing was stored" in softcombi(line + " --dry-run")
    assert "'Gel' is now called 'Sol'" in softcombi(line)
    assert row(Campaign.open("c.softcombi"), "G0-04")[["Method", "Temperature", "p"]].tolist() == ["Sol", 493, 5]


def test_settings_are_listed_and_a_dry_run_stores_nothing(softcombi):
    assert "searcher" in softcombi("settings")
    assert "G1-03" in softcombi("propose c.softcombi --size 3 --dry-run --out g.csv")
    assert not Path("g.csv").exists()
    assert Campaign.open("c.softcombi").generations() == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check nothing.xml", "nothing.xml: The file cannot be read"),
        ("check glod", "Did you mean 'gold'"),
        ("new c.softcombi --design d.xml", "exists already"),
        ("new n.softcombi --design c.softcombi", "not well-formed XML"),
        ("status d.xml", "not a SoftCombi campaign"),
        ("status .", "no such campaign file"),
        ("status c.softcombi --name gold", "Only a campaign on a database server"),
        ("propose c.softcombi --size 0 --out g.csv", "size = 0"),
        ("propose c.softcombi --size 4 --out c.softcombi", ".xlsx or .csv"),
        ("propose c.softcombi --size 4 --set searcher", "NAME=VALUE"),
        ("export c.softcombi --generation 3 --out g.csv", "no experiment in generation 3"),
        ("design c.softcombi --out d.xml", "cannot be written"),
        ("exclude c.softcombi G0-01 G0-9", "c.softcombi: The campaign has no experiment 'G0-9'"),
        ("record c.softcombi G0-01 Conversoin=3", "Conversoin"),
        ("redo c.softcombi", "nothing to redo"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_nothing(softcombi, tmp_path, line, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    printed = softcombi(line, status=1)
    assert message in printed
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_wrong_option_points_to_the_help_and_hides_a_password(softcombi):
    assert softcombi("propose c.softcombi", status=2) == "Missing option '--size'. See softcombi propose --help.\n"
    assert "secret" not in softcombi("postgresql://me:secret@server/lab status", status=2)
    assert "secret" not in softcombi("postgresql://server/lab?password=secret status", status=2)
    assert "secret" not in softcombi("check postgresql://me:secret@server/lab", status=1)


def test_the_window_opens_for_no_argument_or_a_campaign_only():
    assert all(map(for_window, [[], ["gold.softcombi"], [__file__]]))
    assert for_window(["postgresql://server/lab", "--name", "gold"]) == ("postgresql://server/lab", "gold")
    assert not any(map(for_window, [["status"], ["stauts"], ["--help"], ["status", "gold.softcombi"]]))


def test_a_terminal_shows_the_stage_of_a_job(monkeypatch, capsys):
    def job():
        yield Progress("Training [a] model", 1, 2)
        return 42

    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert console.run(job()) == 42
    assert "Training [a] model" in capsys.readouterr().err


def test_the_command_line_starts_without_qt_or_the_numerical_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "softcombi_gui", "--version"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout == f"softcombi {__version__}\n"
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"PySide6", "numpy", "pandas", "sqlalchemy"}


def test_an_example_is_known_in_any_letter_case(softcombi):
    softcombi("new n.softcombi --design Gold")
    assert Campaign.open("n.softcombi").example == "gold"


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("propose", STRATEGIES),
        ("train", SearchSettings.model_fields),
        ("model", MODELS),
        ("study", STUDIES),
    ],
)
def test_the_help_names_all_that_a_command_takes(command, names, capsys, monkeypatch):
    """To be quick, the help spells these out and does not import them."""
    monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", 400)
    assert run_command([command, "--help"]) == 0
    assert not set(names) - set(re.findall(r"[a-z_-]+", capsys.readouterr().out))


def test_the_settings_of_every_kind_of_model_are_listed(capsys):
    for kind in MODELS:
        assert run_command(["settings", kind]) == 0
    assert not ModelSpec.model_fields.keys() - {"kind"} - set(re.findall(r"[a-z_-]+", capsys.readouterr().out))


def test_a_generation_is_steered_and_worked_on(softcombi):
    def shown(options):
        lines = softcombi(f"propose c.softcombi --size 4 --hold 'Cu=50 to 60' {options}").splitlines()
        return [line.split() for line in lines if re.match(r"G\d+-", line)]

    first = shown("--dry-run")
    ids = [row[0] for row in first]
    assert [one == other for one, other in zip(first, shown(f"--dry-run --keep {ids[2]}"), strict=True)] == [0, 0, 1, 0]
    assert [one == other for one, other in zip(first, shown(f"--reject {ids[1]}"), strict=True)] == [1, 0, 1, 1]
    assert Campaign.open("c.softcombi").experiments().set_index("id").Cu[ids].between(50, 60).all()
    assert "was steered: Cu 50 to 60." in softcombi("status c.softcombi")
    assert "names no row" in softcombi("propose c.softcombi --size 4 --edit Cu=5", status=1)
