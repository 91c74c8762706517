import pytest

from softcombi_gui.cli.app import run_command
from tests.sheets.lab import saved


@pytest.fixture
def run(campaign, tmp_path, capsys):
    def run(text, *options):
        status = run_command(["import", str(campaign.path), str(saved(tmp_path, text)), *options])
        return status, " ".join("".join(capsys.readouterr()).split())

    return run


def test_a_dry_run_shows_the_mapping_and_the_changes_and_stores_nothing(run, campaign):
    status, said = run("Run;Ausbeute;Rate\nG1-01;1,234;7\n", "--dry-run", "--column", "Run=id", "--column", "B=Yield")
    assert status == 0
    assert "B Ausbeute Yield" in said and "G1-01 Yield 1.234" in said and "Nothing was stored" in said
    assert campaign.status().measured == 0


def test_one_bad_cell_loads_nothing_and_the_message_says_how_to_answer(run, campaign):
    text = "id,Co,Yield\nG1-02,0,5\nG1-01,203,6\n"
    status, said = run(text)
    assert status == 1 and "results.csv: cell B3 (Co)" in said and '--answer "B3=' in said
    assert campaign.status().measured == 0
    assert run(text, "--answer", "B3=2.03")[0] == 0
    assert (campaign.status().measured, campaign.history().recipes[0, 0]) == (2, 2.03)


def test_corrections_are_listed_and_an_import_is_undone_as_one(run, campaign):
    run("id,Yield\nG1-01,5\n")
    assert "Nothing changed" in run("id,Yield\nG1-01,5\n")[1]
    assert "G1-01 Yield 5 6" in run("id,Yield\nG1-01,6\nG1-02,7\n")[1]
    campaign.undo()
    assert campaign.experiments()["Yield"].fillna(0).tolist() == [5, 0, 0]


def test_earlier_data_with_stated_values(run, campaign):
    options = "--value", "Temperature=250", "--value", "Feed==CH2 feed", "--ignore", "Yield", "--decimal", "."
    assert run("Co;Yield;Rate\n3;high;1,500\n", *options)[0] == 0
    added = campaign.experiments().iloc[-1]
    assert added[["γ-Al2O3", "Temperature", "Feed", "Rate"]].tolist() == [97, 250, "=CH2 feed", 1500]
