"""The comparison with other tools: one table, and the plot in the manual.

    python benchmarks/comparison.py SUITE [--seeds 40] [--first-seed 0] [--more-peers RUNS.jsonl]

SUITE is the folder of the comparison suite: seven problems with their stand-in laboratories, a legality check of its
own, and the peers' recorded runs. It is not part of this project, as three of its problems are other people's data.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

PLOT = Path(__file__).parent.parent / "docs" / "images" / "comparison.png"
PLAYERS = {
    "random": ("Random", "#999999"),
    "optuna": ("Optuna", "#009E73"),
    "baybe": ("BayBE", "#E69F00"),
    "softcombi": ("SoftCombi", "#0072B2"),
}


@cache
def suite(folder):
    sys.path.insert(0, str(folder))
    import players
    import problems
    import run

    return players, problems.public(), run


def campaign(folder, name, seed):
    """One run as the suite records it, with the share of our 90% intervals that held the measurement."""
    players, problems, run = suite(folder)
    held = []

    class Watched(players.SoftCombi):
        def record(self, recipes, responses):
            for response, values in responses.items():
                if f"low {response}" in recipes:
                    held.extend(values.between(recipes[f"low {response}"], recipes[f"high {response}"])[values.notna()])
            super().record(recipes, responses)

    return run.play(problems[name], Watched, seed) | {"held": np.mean(held)}


def draw(axes, name, problem, curves):
    experiments = problem.batch * np.arange(1, problem.rounds + 1)
    for player, (label, colour) in PLAYERS.items():
        axes.plot(experiments, curves[player], "o-", color=colour, label=label, markersize=3)
    axes.set(title=name, xlabel="Experiments", ylim=(0.3, 1.02))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--more-peers", type=Path, help="further runs of the peers, as the suite appends them")
    arguments = parser.parse_args()
    _, problems, run = suite(arguments.suite)
    recorded = [run.recorded(path) for path in (arguments.suite / "peers.jsonl", arguments.more_peers) if path]
    figure, grid = plt.subplots(2, 4, figsize=(12, 5.6), sharey=True, layout="constrained")
    savings, coverage, broken = [], [], 0
    print("| Problem | Generations | Random | Optuna | BayBE (runs) | SoftCombi | Saving | Intervals that held |")
    print("|---|---|---|---|---|---|---|---|")
    for axes, (name, problem) in zip(grid.flat, problems.items(), strict=False):
        seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
        with ProcessPoolExecutor() as pool:
            ours = list(pool.map(partial(campaign, arguments.suite, name), seeds))
        peers = {peer: [one for known in recorded for one in known.get(name, {}).get(peer, [])] for peer in run.PEERS}
        peers = {peer: runs for peer, runs in peers.items() if runs}
        curves = {player: run.scores(problem, runs) for player, runs in (peers | {"softcombi": ours}).items()}
        draw(axes, name, problem, curves)
        savings.append(run.saving(problem, ours, peers)[0])
        coverage.append(np.mean([one["held"] for one in ours]))
        broken += sum(one["illegal"] for one in ours)
        finals = [f"{curves[player][-1]:.3f}" + f" ({len(peers['baybe'])})" * (player == "baybe") for player in PLAYERS]
        row = [
            f"`{name}`",
            f"{problem.rounds} × {problem.batch}",
            *finals,
            f"{savings[-1]:.2f}×",
            f"{coverage[-1]:.0%}",
        ]
        print(f"| {' | '.join(row)} |", flush=True)
        print(name, curves["softcombi"].round(3), file=sys.stderr)
    mean = np.exp(np.mean(np.log(savings)))
    print(f"Mean saving {mean:.2f}×, {np.mean(coverage):.0%} of intervals held, {broken} broken rules")
    grid[0, 0].set_ylabel("Mean best score")
    grid[1, 0].set_ylabel("Mean best score")
    grid.flat[-1].axis("off")
    grid.flat[-1].legend(*grid.flat[0].get_legend_handles_labels(), loc="center", frameon=False)
    figure.savefig(PLOT, dpi=90)


if __name__ == "__main__":
    main()
