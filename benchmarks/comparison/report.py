"""The recorded runs as the tables and the plot of the manual."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.comparison.case import Problem
from softcombi_gui.arrays import Floats

OURS = "softcombi"
PEERS = {"random": "Random", "optuna": "Optuna", "baybe": "BayBE", "baybe-one-hot": "BayBE, one-hot"}
HELPS = {
    OURS: "Three related reactions",
    "shuffled": "The same, shuffled",
    "reversed": "The same, reversed",
    "right-hunches": "Right hunches",
    "random-hunches": "Random hunches",
    "wrong-hunches": "Exactly wrong hunches",
}
COLOURS = {"random": "#999999", "optuna": "#009E73", "baybe": "#E69F00", "baybe-one-hot": "#D55E00", OURS: "#0072B2"}
HIGHEST_TARGET = 0.99
RESAMPLES = 1000


def paired_scores(runs: pd.DataFrame, name: str, players: list[str]) -> dict[str, Floats]:
    """(seeds, generations) for each of the players that has runs, on the seeds that they all played."""
    own = runs[(runs["problem"] == name) & runs["player"].isin(players)]
    by_seed = own.pivot(index="seed", columns="player", values="scores").dropna()
    return {player: np.array(by_seed[player].tolist()) for player in by_seed if len(by_seed)}


def generations_to(curve: Floats, target: float) -> float:
    """How long a rising curve takes to reach the target, interpolated between generations. At least 1."""
    if curve[-1] < target:
        return np.inf
    index = int(np.argmax(curve >= target))
    return index + (target - curve[index - 1]) / (curve[index] - curve[index - 1]) if index else 1.0


def saving(ours: Floats, peers: list[Floats]) -> float:
    """The experiments that the quickest peer needs for the best peer's final mean score, over those that we need.

    If we never reach that score, our whole budget is set against what the peer needs for the score that we did reach.
    """
    target = min(max(curve[-1] for curve in peers), HIGHEST_TARGET)
    spent = min(generations_to(ours, target), len(ours))
    return min(generations_to(curve, min(target, ours[-1])) for curve in peers) / spent


def saving_of(scores: dict[str, Floats], seeds: slice | Floats = slice(None)) -> float:
    curves = {player: values[seeds].mean(axis=0) for player, values in scores.items()}
    return saving(curves.pop(OURS), list(curves.values()))


def geometric_mean(values: list[float]) -> float:
    return float(np.exp(np.mean(np.log(values))))


def comparable(runs: pd.DataFrame, problems: dict[str, Problem]) -> dict[str, dict[str, Floats]]:
    found = {name: paired_scores(runs, name, [*PEERS, OURS]) for name in problems}
    return {name: scores for name, scores in found.items() if OURS in scores and len(scores) > 1}


def experiments_table(runs: pd.DataFrame, problems: dict[str, Problem]) -> Iterator[str]:
    """The final mean scores, and the savings with a bootstrap interval over the seeds."""
    played = comparable(runs, problems)
    if not played:
        return
    peers = [peer for peer in PEERS if any(peer in scores for scores in played.values())]
    tools = [*map(PEERS.get, peers), "SoftCombi"]
    yield from markdown_header(["Problem", "What it is", "Generations", "Seeds", *tools, "Saving", "Held"])
    ours = runs[(runs["player"] == OURS) & runs["problem"].isin(played)]
    for name, scores in played.items():
        problem = problems[name]
        finals = [f"{scores[player][:, -1].mean():.3f}" if player in scores else "" for player in [*peers, OURS]]
        held = ours.loc[ours["problem"] == name, "held"].mean()
        budget = [f"{problem.generations} × {problem.size}", str(len(scores[OURS]))]
        yield markdown_row([f"`{name}`", problem.about, *budget, *finals, f"{saving_of(scores):.2f}×", f"{held:.0%}"])
    rng = np.random.default_rng(0)
    resampled = [
        geometric_mean([saving_of(s, rng.integers(len(s[OURS]), size=len(s[OURS]))) for s in played.values()])
        for _ in range(RESAMPLES)
    ]
    low, high = np.quantile(resampled, [0.05, 0.95])
    mean = geometric_mean([saving_of(scores) for scores in played.values()])
    held = ours.groupby("problem")["held"].mean().mean()
    yield f"\nGeometric mean saving {mean:.2f}× (90% interval {low:.2f} to {high:.2f}); {held:.0%} of intervals held.\n"


def help_table(runs: pd.DataFrame, names: list[str]) -> Iterator[str]:
    """The saving that each kind of help brings, over SoftCombi without it."""
    played = {name: paired_scores(runs, name, [*HELPS, "unhelped"]) for name in names}
    curves = {
        name: {player: values.mean(axis=0) for player, values in scores.items()}
        for name, scores in played.items()
        if "unhelped" in scores
    }
    if curves:
        yield from markdown_header(["Help", *(f"`{name}`" for name in curves)])
        for player, label in HELPS.items():
            savings = [
                f"{saving(own[player], [own['unhelped']]):.2f}×" if player in own else "" for own in curves.values()
            ]
            yield markdown_row([label, *savings])


def waiting_table(runs: pd.DataFrame, names: list[str]) -> Iterator[str]:
    """The median wait for a generation, beside that of the quicker way to set BayBE up."""
    waits = runs.pivot_table("wait", "problem", "player", "median").reindex(names)
    theirs = waits.filter(like="baybe").min(axis=1)
    ratios = (theirs / waits[OURS]).dropna()
    yield from markdown_header(["Problem", "SoftCombi", "BayBE", "Times as fast"])
    for name, ratio in ratios.items():
        yield markdown_row([f"`{name}`", f"{waits.loc[name, OURS]:.3f} s", f"{theirs[name]:.2f} s", f"{ratio:.0f}"])
    yield f"\nGeometric mean: {geometric_mean(ratios.tolist()):.0f} times."


def markdown_header(names: list[str]) -> list[str]:
    return [markdown_row(names), "|---" * len(names) + "|"]


def markdown_row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def plot(runs: pd.DataFrame, problems: dict[str, Problem], path: Path) -> None:
    """The mean score against the number of experiments, for each problem and tool."""
    from matplotlib.figure import Figure

    played = comparable(runs, problems)
    rows = len(played) // 4 + 1  # the legend takes a place too
    figure = Figure(figsize=(12, 2.8 * rows), layout="constrained")
    grid = figure.subplots(rows, 4, sharey=True, squeeze=False)
    lines = {}
    for axes, (name, scores) in zip(grid.flat, played.items(), strict=False):
        experiments = problems[name].size * np.arange(1, problems[name].generations + 1)
        for player, colour in COLOURS.items():
            if player in scores:
                curve = scores[player].mean(axis=0)
                [lines[PEERS.get(player, "SoftCombi")]] = axes.plot(experiments, curve, "o-", color=colour, ms=3)
        axes.set(title=name, xlabel="Experiments")
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    for axes in grid[:, 0]:
        axes.set_ylabel("Mean best score")
    for axes in grid.flat[len(played) :]:
        axes.axis("off")
    grid.flat[-1].legend(lines.values(), lines, loc="center", frameon=False)
    figure.savefig(path, dpi=90)
