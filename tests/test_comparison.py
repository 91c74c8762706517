"""The harness behind the manual's comparisons, on hand calculations and on files laid out like the public ones."""

import itertools
import json
from argparse import Namespace

import numpy as np
import pandas as pd
import pytest

from benchmarks import tables
from benchmarks.comparison import real, report
from benchmarks.comparison.__main__ import play_all, read_runs


def test_the_saving_is_the_ratio_of_the_experiments_to_the_best_peers_final_score():
    peers = [np.array([0.2, 0.4, 0.6, 0.8]), np.array([0.5, 0.6, 0.6, 0.7])]
    assert report.saving(np.array([0.6, 1.0, 1.0, 1.0]), peers) == pytest.approx(4 / 1.5)


def test_a_fast_start_does_not_hide_a_stall():
    assert report.saving(np.array([0.6, 0.6, 0.6, 0.6]), [np.array([0.2, 0.4, 0.6, 0.8])]) == pytest.approx(3 / 4)


def test_the_last_hundredth_does_not_count():
    assert report.saving(np.array([0.99, 0.99, 0.99]), [np.array([0.5, 0.99, 1.0])]) == pytest.approx(2)


def test_only_the_seeds_that_every_tool_played_are_compared():
    rows = [("softcombi", 1, [0.5]), ("softcombi", 2, [1.0]), ("baybe", 1, [0.7])]
    runs = pd.DataFrame(rows, columns=["player", "seed", "scores"]).assign(problem="one")
    scores = report.paired_scores(runs, "one", ["softcombi", "baybe", "optuna"])
    assert {player: values.tolist() for player, values in scores.items()} == {"baybe": [[0.7]], "softcombi": [[0.5]]}


def test_the_hypervolume_of_a_staircase():
    assert real.hypervolume(np.array([[3.0, 1.0], [1.0, 4.0], [1.0, 1.0], [np.nan, np.nan]])) == 3 * 1 + 1 * 3


def test_repeats_are_averaged_and_fractions_become_percentages(tmp_path):
    file = tmp_path / "data.csv"
    file.write_text("0.1,0.9,1\n0.10000000001,0.9,3\n0.5,0.5,7\n", encoding="ascii")
    table = tables.headless("A", "B", "Yield", fractions=True)(file)
    assert table.rows.to_numpy().tolist() == [[10, 90, 2], [50, 50, 7]]


def test_a_missing_ligand_is_an_option_with_no_molecule():
    table = tables.with_numbered_molecules(pd.DataFrame({"Ligand": ["CP(C)C", None], "Yield": [9, 1]}), "Ligand")
    assert table.rows["Ligand"].tolist() == ["Ligand 1", "None"]
    assert table.smiles == {"Ligand 1": "CP(C)C"}


def test_a_table_is_downloaded_and_played_and_no_run_is_played_twice(tmp_path, monkeypatch):
    grid = np.array(list(itertools.product([3, 9, 15], [1.5, 3, 6], [100, 125, 150])))
    original = tmp_path / "original.csv"
    np.savetxt(original, np.column_stack([grid, grid.sum(axis=1)]), delimiter=",")
    monkeypatch.setattr(tables.Source, "url", lambda self, path: original.as_uri())
    tables.SOURCES["fullerenes"].download(tmp_path)
    runs = tmp_path / "runs.jsonl"
    players = ["softcombi", "random"]
    arguments = Namespace(runs=runs, names=["fullerenes"], tables=tmp_path, players=players, seeds=1, first_seed=0)
    play_all(arguments)
    play_all(arguments)
    ours, blind = map(json.loads, runs.read_text(encoding="utf-8").splitlines())
    assert ours["scores"][3] == 1  # a plane's best corner, within half of the 24 experiments
    assert blind["scores"] == sorted(blind["scores"])
    lines = report.experiments_table(read_runs([runs]), real.problems(real.HELD_OUT, tmp_path))
    assert any(line.startswith("| `fullerenes` |") and "| 8 × 3 | 1 |" in line for line in lines)
