"""How well each case study does over many made-up problems.

python -m benchmarks.case_studies NAME [--count N] [--first-seed N] [SETTING=VALUE ...]
"""

import argparse
import time

import numpy as np
import pandas as pd

from softcombi_gui.jobs import drain
from softcombi_gui.studies import distribution as flows
from softcombi_gui.studies.catalogue import STUDIES, DistributionSettings
from softcombi_gui.studies.gradient_network import InfeasibleError, settling


def found(name, seeds, settings):
    return [drain(STUDIES[name].running(settings | {"seed": seed})) for seed in seeds]


def preferences(seeds, settings):
    runs = found("preferences", seeds, settings)
    print(pd.concat(run.figures for run in runs).groupby("Learnt from", sort=False).mean().round(3))
    planted, learnt = (np.array([run.chart.data[name] for run in runs]) for name in ("Planted", "Own ratings"))
    same = sum(set(one[-5:]) == set(other[-5:]) for one, other in zip(planted.argsort(), learnt.argsort(), strict=True))
    off = np.abs(planted - learnt)
    print(
        f"Weights off by {off.mean():.2f} points, {off.max():.1f} at most; the same top five in {same} of {len(runs)}"
    )


def localisation(seeds, settings):
    figures = pd.concat(run.figures for run in found("localisation", seeds, settings | {"trials": 1}))
    print(f"Found in {figures['Found'].sum()} of {len(figures)}; medians:")
    print(figures[["Off by (cells)", "Off by (°)"]].median())


def automaton(seeds, settings):
    runs = [run.figures for run in found("automaton", seeds, settings)]
    table = pd.concat(runs).groupby(["System", "Statistic"], sort=False)
    print(table.agg({"Error (%)": ["median", "max"], "Of the automaton": ["median", "min"]}))
    print(f"All within 1% in {sum(run['Error (%)'].max() < 1 for run in runs)} of {len(runs)}")


def distribution(seeds, settings):
    """The network alone, on instances of every size up to 20×20; every other one is of the largest."""
    gaps, verdicts = [], []
    for seed in seeds:
        rng = np.random.default_rng(seed)
        sources, sinks = rng.integers(1, 21, 2).tolist() if seed % 2 else (20, 20)
        problem = flows.random_problem(
            DistributionSettings(sources=sources, sinks=sinks, room=rng.uniform(0.6, 4)), rng
        )
        exact = flows.solve_linear_program(problem)
        try:
            flow = drain(settling(problem))
        except InfeasibleError:
            flow = None
        verdicts.append((flow is None, exact is None))
        if flow is not None and exact is not None:
            gaps.append(abs((flow * problem.cost).sum() / (exact * problem.cost).sum() - 1))
    print(f"{len(gaps)} feasible, at most {100 * max(gaps):.1g}% from linprog's cost")
    print(f"{sum(theirs for _, theirs in verdicts)} infeasible; {sum(a != b for a, b in verdicts)} verdicts differ")


def main():
    benchmarks = {preferences: 10, localisation: 100, automaton: 20, distribution: 300}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name", choices=STUDIES)
    parser.add_argument("settings", nargs="*")
    parser.add_argument("--count", type=int)
    parser.add_argument("--first-seed", type=int, default=100)
    options = parser.parse_args()
    benchmark = next(each for each in benchmarks if each.__name__ == options.name)
    seeds = range(options.first_seed, options.first_seed + (options.count or benchmarks[benchmark]))
    began = time.perf_counter()
    benchmark(seeds, dict(setting.split("=") for setting in options.settings))
    print(f"{(time.perf_counter() - began) / len(seeds):.2f} s each")


if __name__ == "__main__":
    main()
