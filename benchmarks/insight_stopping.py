"""How often the advice to stop comes too soon.

    python -m benchmarks.insight_stopping [--seeds 20] [--first-seed 0] [--generations 8] [NAME ...]

A name is an example, or one of the problems in landscapes.py. Each campaign runs at the default settings until it is
told to stop. That is too soon if more than 5% of the lab's true range, from the 5th percentile of random recipes to
the optimum, is still to gain.
"""

import argparse

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks.landscapes import PROBLEMS
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.api import Insight
from softcombi_gui.jobs import drain
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.rehearsal.labs import Lab, lab_for
from softcombi_gui.rehearsal.play import play
from softcombi_gui.search.genetic import GeneticSettings, evolve
from softcombi_gui.search.moves import sample
from softcombi_gui.strategies.request import Request


def true_fitness(lab: Lab, recipes: np.ndarray) -> np.ndarray:
    return History.of(lab.design, recipes, lab.truth(recipes)).fitness


def true_range(lab: Lab) -> tuple[float, float]:
    space, rng = compile_design(lab.design), np.random.default_rng(0)
    recipes = sample(space, 5000, rng)
    values = true_fitness(lab, recipes)
    start = recipes[np.argsort(-values)[:200]]
    found = drain(evolve(space, lambda some: true_fitness(lab, some), start, rng, GeneticSettings(generations=100)))
    return np.nanquantile(values, 0.05), found.scores.max()


def campaign(name: str, seed: int, generations: int) -> list[dict[str, object]]:
    """The advice after each generation but the first, and what was really left."""
    if name in EXAMPLES:
        lab, size = lab_for(name), EXAMPLES[name].size
    else:
        lab, size = PROBLEMS[name].lab(np.random.default_rng(seed)), PROBLEMS[name].size
    (low, high), rows = true_range(lab), []
    for progress in play(lab, Request(size=size), generations, seed):
        if isinstance(history := progress.detail, History) and history.last_generation > 1:
            advice = Insight(history).outlook().iloc[0]
            best = np.nanmax(true_fitness(lab, history.recipes))
            row = {"lab": name, "seed": seed, "generation": history.last_generation, "verdict": advice["verdict"]}
            rows.append(row | {"left": (high - best) / (high - low), "best": best, "high": advice["high"]})
            if advice["verdict"] == "stop":
                break
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(EXAMPLES))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--generations", type=int, default=8)
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    played = Parallel(-1)(delayed(campaign)(name, seed, given.generations) for name in given.names for seed in seeds)
    steps = pd.DataFrame([row for rows in played for row in rows])
    each = steps.groupby(["lab", "seed"], sort=False)
    last = each.last()
    stopped, explore, short = last["verdict"] == "stop", last["verdict"] == "explore", last["left"] > 0.05
    counts = {
        "campaigns": last["left"].notna(),
        "told to stop": stopped,
        "too soon": stopped & short,
        "ended on explore": explore,
        "rightly": explore & short,
    }
    table = pd.DataFrame(counts).groupby("lab", sort=False).sum()
    table.loc["all"] = table.sum()
    table["median stop"] = last["generation"][stopped].groupby("lab").median()
    print(table.to_string(na_rep=""))
    verdicts = steps["verdict"][steps["left"] > 0.05]
    print(f"Of the {len(verdicts)} times that more than 5% was left, {(verdicts == 'stop').sum()} said stop.")
    gains = (each["best"].shift(-1) - steps["best"]).dropna()
    beyond = (gains > steps["high"][gains.index] + 1e-9).mean()
    print(f"The next generation gained more than the top of its interval {beyond:.0%} of the time.")


if __name__ == "__main__":
    main()
