"""The model search against GridSearchCV over MLPRegressor, and what models cost on small and large data.

    python -m benchmarks.model_search versus [--seeds 3]
    python -m benchmarks.model_search defaults
    python -m benchmarks.model_search large

Both sides of `versus` train sample by sample, for the same epochs, on the same grid and splits, and on one core.
"""

import argparse
import os
import time
import warnings
from typing import TypeVar

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job, drain
from softcombi_gui.models.dataset import Dataset, campaign_data
from softcombi_gui.models.folds import splits
from softcombi_gui.models.registry import MODELS, model_kind
from softcombi_gui.models.selection.grid import SearchSettings, candidates
from softcombi_gui.models.selection.successive_halving import SuccessiveHalving, search_models
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.rehearsal.labs import lab_for
from softcombi_gui.search.moves import sample
from softcombi_gui.strategies.generation import propose_generation
from softcombi_gui.strategies.request import Request

T = TypeVar("T")
GRID = SearchSettings(
    widths=(4, 10),
    most_layers=1,
    trainers=("backpropagation", "momentum"),
    rates=(0.02,),
    momenta=(0.8,),
    epochs=100,
    splits=3,
    rivals=False,
)


def measured(example: str, rows: int, seed: int) -> Dataset:
    lab, rng = lab_for(example), np.random.default_rng(seed)
    recipes = sample(compile_design(lab.design), rows, rng)
    return campaign_data(History.of(lab.design, recipes, lab.measure(recipes, rng)))


def error(model: object, unseen: Dataset) -> float:
    """The MSE as a share of the variance, averaged over the outputs."""
    misses = model.predict(unseen.inputs).reshape(unseen.targets.shape) - unseen.targets
    return float(np.nanmean(misses**2 / np.nanvar(unseen.targets, axis=0)))


def versus(seed: int) -> tuple[float, ...]:
    data, unseen = measured("odhp", 70, seed), measured("odhp", 2000, 10_000 + seed)
    specs = candidates(GRID, len(data.input_names), len(data))
    tests = splits(data.groups, GRID.splits, np.random.default_rng(seed))
    drain(SuccessiveHalving(data, specs[:1], tests).run())  # loads the compiled code

    start = time.process_time()
    winner = drain(SuccessiveHalving(data, specs, tests, seed).run()).standings[0].spec
    ours = winner.configured().regressor(seed).fit(data.inputs, data.targets)
    our_time = time.process_time() - start

    plain = {"solver": "sgd", "nesterovs_momentum": False, "batch_size": 1, "alpha": 0, "random_state": seed}
    network = MLPRegressor(**plain, max_iter=GRID.epochs, n_iter_no_change=GRID.epochs)
    scaled = TransformedTargetRegressor(make_pipeline(MinMaxScaler((-1, 1)), network), transformer=StandardScaler())
    grid = [
        {
            "regressor__mlpregressor__hidden_layer_sizes": [spec.layers],
            "regressor__mlpregressor__activation": [spec.activation],
            "regressor__mlpregressor__learning_rate_init": [spec.rate],
            "regressor__mlpregressor__momentum": [spec.momentum * (spec.trainer == "momentum")],
        }
        for spec in specs
    ]
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        theirs = GridSearchCV(scaled, grid, cv=tests).fit(data.inputs, data.targets)
    return our_time, time.process_time() - start, error(ours, unseen), error(theirs, unseen)


def timed(job: Job[T]) -> tuple[T, float, float]:
    """Its result, its seconds, and the longest that it went on with no chance to cancel."""
    times = [time.perf_counter()]
    result = drain(job, lambda _: times.append(time.perf_counter()))
    times.append(time.perf_counter())
    return result, times[-1] - times[0], float(np.diff(times).max())


def large() -> None:
    lab, rng = lab_for("gold"), np.random.default_rng(0)
    recipes = sample(compile_design(lab.design), 10_000, rng)
    history = History.of(lab.design, recipes, lab.measure(recipes, rng))
    print("| On 10,000 results | Seconds | Longest step, ms |")
    for kind in MODELS:
        title = model_kind(kind).title
        spec = ModelSpec(kind=kind)
        drain(propose_generation(history.rows(slice(800)), Request(size=2), spec, 0, {}))  # loads the compiled code
        _, seconds, step = timed(propose_generation(history, Request(size=48), spec, 0, {}))
        print(f"| A proposal of 48: {title} | {seconds:.1f} | {1000 * step:.0f} |")
    _, seconds, step = timed(search_models(campaign_data(history), SearchSettings()))
    print(f"| The model search | {seconds:.1f} | {1000 * step:.0f} |")


def defaults() -> None:
    drain(search_models(measured("odhp", 10, 0), SearchSettings(most_units=2)))
    print("| Example | Inputs | Outputs | Candidates | Seconds | Winner's own error | Estimate | On new recipes |")
    for example in ("odhp", "isomerisation", "odhe", "gold"):
        data = measured(example, 100, 0)
        found, seconds, _ = timed(search_models(data, SearchSettings()))
        board = found.leaderboard
        true = error(found.best.configured().regressor().fit(data.inputs, data.targets), measured(example, 2000, 1))
        errors = " | ".join(f"{value:.3f}" for value in (board.standings[0].error, found.estimate.error, true))
        print(f"| `{example}` | {board.inputs} | {board.outputs} | {len(board.standings)} | {seconds:.1f} | {errors} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["versus", "defaults", "large"])
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    if options.part != "versus":
        {"defaults": defaults, "large": large}[options.part]()
        return
    os.environ["NUMBA_NUM_THREADS"] = "1"
    results = np.array([versus(seed) for seed in range(options.seeds)])
    ours, theirs, our_error, their_error = results.mean(axis=0)
    print(f"Processor seconds: {ours:.4f} against {theirs:.2f} for GridSearchCV, {theirs / ours:.0f} times faster")
    print(f"Error on 2,000 new recipes, as a share of the variance: {our_error:.4f} against {their_error:.4f}")
    print(f"By seed, ours: {results[:, 2].round(4)}; theirs: {results[:, 3].round(4)}")


if __name__ == "__main__":
    main()
