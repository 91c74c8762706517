from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import drain
from softcombi_gui.models.dataset import Dataset
from softcombi_gui.models.folds import enough_splits, splits
from softcombi_gui.models.registry import MODELS
from softcombi_gui.models.selection import successive_halving
from softcombi_gui.models.selection.grid import SearchSettings, candidates
from softcombi_gui.models.selection.leaderboard import Leaderboard
from softcombi_gui.models.selection.successive_halving import SuccessiveHalving, assess, search_models
from softcombi_gui.models.spec import ModelSpec

QUICK = SearchSettings(trainers=("momentum", "l-bfgs"), widths=(2, 5), activations=("tanh",), epochs=60, rivals=False)


def dataset(rows=40, seed=0, noise=False, samples=None):
    rng = np.random.default_rng(seed)
    inputs = rng.random((rows, 3))
    targets = np.column_stack([np.sin(4 * inputs[:, 0]), 100 * inputs[:, 1] * inputs[:, 2]])
    targets = rng.standard_normal((rows, 1)) if noise else targets
    return Dataset.of("abc", "yz"[: targets.shape[1]], inputs, targets, samples)


def test_splits_are_80_20_test_every_row_and_part_no_sample():
    groups = np.random.default_rng(0).permutation(np.arange(120) // 3)
    made = splits(groups, 7, np.random.default_rng(1))
    assert [(len(train), len(test)) for train, test in made] == [(96, 24)] * 7
    assert sorted(np.concatenate([test for _, test in made[:5]])) == list(range(120))
    assert not any(set(groups[train]) & set(groups[test]) for train, test in made)
    assert len(enough_splits(np.arange(2000), np.random.default_rng(1))) == 1


def test_replicates_stay_together_when_no_sample_is_named():
    inputs = np.repeat(np.random.default_rng(0).random((10, 2)), 2, axis=0)
    assert Dataset.of("ab", "y", inputs, np.ones((20, 1))).groups.tolist() == (np.arange(20) // 2).tolist()


def test_the_default_grid_reaches_twice_the_inputs_with_every_trainer_and_rival():
    specs = candidates(SearchSettings(), 5, 100)
    networks = [spec for spec in specs if spec.kind == "perceptron"]
    assert max(width for spec in networks for width in spec.layers) == 10
    assert {len(spec.layers) for spec in networks} == {1, 2}
    assert len({(spec.trainer, spec.activation) for spec in networks}) == 8
    assert {spec.kind for spec in specs} == set(MODELS) - {"automatic", "ensemble"}
    assert max(max(spec.layers) for spec in candidates(SearchSettings(most_units=30), 5, 100)) == 30


def test_a_score_is_the_cross_validated_error_that_scikit_learn_finds():
    data = dataset(noise=True)
    tests = splits(data.groups, 5, np.random.default_rng(0))
    board = drain(SuccessiveHalving(data, [ModelSpec(kind="linear", penalty=0)], tests).run())
    scores = cross_val_score(LinearRegression(), data.inputs, data.targets, cv=tests, scoring="neg_mean_squared_error")
    assert board.standings[0].error == pytest.approx(-scores.mean() / data.targets.var(), rel=1e-5)


def test_a_test_row_has_no_part_in_the_scaling():
    data, spec = dataset(), ModelSpec(kind="perceptron", epochs=20)
    test = enough_splits(data.groups, np.random.default_rng(0))[0].test
    wild = replace(data, inputs=data.inputs.copy(), targets=data.targets.copy())
    wild.inputs[test[0]] = wild.targets[test[0]] = 1e4
    before, after = (drain(assess(each, spec, 0)).predicted[test[1:]] for each in (data, wild))
    assert np.array_equal(before, after)


def test_the_search_ranks_live_stops_the_hopeless_and_names_its_winner():
    boards = []
    found = drain(search_models(dataset(), QUICK), lambda progress: boards.append(progress.detail))
    assert all(isinstance(board, Leaderboard) for board in boards)
    assert {standing.state for standing in boards[0].standings} <= {"running", "diverged"}
    ranking = found.ranking
    finished = ranking[ranking["State"] == "finished"]
    assert finished["Rank"].tolist() == list(range(1, successive_halving.FINALISTS + 1))
    assert finished["Error"].is_monotonic_increasing
    assert (ranking["Splits"] < 5).sum() == len(ranking) - len(finished)
    assert f"topology 3-{'-'.join(map(str, found.best.layers))}-2" in str(found)
    assert "L-BFGS" in str(found)
    assert found.estimate.error < 0.05
    assert not found.estimate.warning


def test_the_search_is_the_same_on_any_number_of_cores(monkeypatch):
    data, boards = dataset(), []
    for cores in "13":
        monkeypatch.setenv("NUMBA_NUM_THREADS", cores)
        race = SuccessiveHalving(data, candidates(QUICK, 3, 40), splits(data.groups, 5, np.random.default_rng(0)))
        boards.append(drain(race.run()).standings)
    assert boards[0] == boards[1]


def test_the_rows_that_give_the_estimate_have_no_part_in_the_choice():
    data = dataset(20, noise=True)
    test = enough_splits(data.groups, np.random.default_rng(0))[0].test
    other = replace(data, targets=data.targets.copy())
    other.targets[test] = 30 * data.inputs[test, :1]
    before, after = (drain(search_models(each, QUICK)) for each in (data, other))
    assert before.best != after.best
    assert np.array_equal(before.estimate.predicted[test], after.estimate.predicted[test])


def test_on_pure_noise_the_winner_is_flattered_and_the_estimate_is_not():
    cautious = QUICK.model_copy(update={"trainers": ("l-bfgs",), "penalties": (0.3, 1, 2, 4, 8)})
    found = [drain(search_models(dataset(20, seed, noise=True), cautious)) for seed in range(6)]
    own = np.mean([each.leaderboard.standings[0].error for each in found])
    estimated = np.mean([each.estimate.error for each in found])
    assert estimated > max(1, own)
    assert all("no better than guessing" in each.estimate.warning for each in found)


def test_a_model_that_only_recognises_samples_gets_no_credit():
    rng = np.random.default_rng(0)
    inputs = np.repeat(rng.random((15, 3)), 4, axis=0) + 0.001 * rng.random((60, 3))
    targets, trees = np.repeat(rng.standard_normal((15, 1)), 4, axis=0), ModelSpec(kind="trees")
    assert drain(assess(Dataset.of("abc", "y", inputs, targets), trees, 0)).error < 0.1
    assert drain(assess(Dataset.of("abc", "y", inputs, targets, list(np.arange(60) // 4)), trees, 0)).guesswork == ["y"]


def test_a_candidate_that_diverges_comes_last_and_all_diverging_is_told():
    wild = SearchSettings(trainers=("momentum",), widths=(3,), rates=(2,), activations=("tanh",), rivals=False)
    with pytest.raises(SoftCombiError, match="diverged for every candidate"):
        drain(search_models(dataset(), wild))
    ranking = drain(search_models(dataset(), wild.model_copy(update={"rates": (2, 0.01), "epochs": 20}))).ranking
    assert ranking["State"].tolist() == ["finished"] * 4 + ["diverged"] * 4


def test_too_few_results_are_refused_with_their_number():
    with pytest.raises(SoftCombiError, match="at least 8 different experiments, and there are 7"):
        dataset(7)
