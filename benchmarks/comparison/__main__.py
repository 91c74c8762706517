"""Play whole campaigns with SoftCombi and with other tools, and compare the experiments and the waiting.

    python -m benchmarks.tables TABLES
    python -m benchmarks.comparison play RUNS.jsonl [NAME ...] --tables TABLES [--players softcombi optuna random]
    python -m benchmarks.comparison report RUNS.jsonl [MORE.jsonl ...] [--plot FILE] [--waiting]

A NAME is a problem or a group of them. `play` adds to the file and skips what it holds, so it can be interrupted.
BayBE is slow, so its runs for the manual are in `baybe.jsonl`, beside this file. To play it: pip install "baybe[chem]".
"""

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.comparison import made_up, ours, peers, real, report
from benchmarks.comparison.case import Case, Player, Problem, play

PLAYERS: dict[str, Callable[[Case, int], Player]] = {
    "softcombi": ours.SoftCombi,
    "random": peers.Random,
    "optuna": peers.Optuna,
    "baybe": peers.BayBE,
    "baybe-one-hot": peers.OneHotBayBE,
    "unhelped": ours.unhelped,
    "shuffled": ours.with_shuffled_sources,
    "reversed": ours.with_reversed_sources,
    **{f"{kind}-hunches": partial(ours.with_hunches, kind) for kind in ("right", "random", "wrong")},
}


def groups(tables: Path) -> dict[str, dict[str, Problem]]:
    return {
        "held-out": real.problems(real.HELD_OUT, tables),
        "held-out-related": real.problems(real.HELD_OUT_RELATED, tables),
        "tuned-on": real.problems(real.TUNED_ON, tables),
        "tuned-on-related": real.problems(real.TUNED_ON_RELATED, tables),
        "large": real.problems(real.METHANE, tables),
        "made-up": made_up.PROBLEMS,
    }


def read_runs(paths: list[Path]) -> pd.DataFrame:
    """The last record of each run."""
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    runs = pd.DataFrame(map(json.loads, lines), columns=["problem", "player", "seed", "scores", "wait", "held"])
    return runs.drop_duplicates(["problem", "player", "seed"], keep="last")


def play_all(arguments: argparse.Namespace) -> None:
    known = groups(arguments.tables)
    problems = {name: problem for group in known.values() for name, problem in group.items()}
    names = [name for given in arguments.names or known for name in known.get(given, [given])]
    if unknown := set(names) - set(problems):
        raise SystemExit(f"There is no {unknown.pop()}. Choose from: {', '.join([*known, *problems])}")
    arguments.runs.touch()
    done = set(read_runs([arguments.runs])[["problem", "player", "seed"]].itertuples(index=False, name=None))
    # Seed by seed, so that a run that is stopped early has as much of every problem.
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
        for name in names:
            wanted = [player for player in arguments.players if (name, player, seed) not in done]
            case = problems[name].case(seed) if wanted else None
            for label in wanted:
                player = PLAYERS[label](case, seed)
                run = {"problem": name, "player": label, "seed": seed} | play(problems[name], case, player, seed)
                if isinstance(player, ours.SoftCombi):
                    run["held"] = round(float(np.mean(player.held)), 3)
                with arguments.runs.open("a", encoding="utf-8") as file:
                    print(json.dumps(run, separators=(",", ":")), file=file)
                print(name, label, seed, run["scores"][-1], f"{run['wait']:.3f} s", flush=True)


def report_all(arguments: argparse.Namespace) -> None:
    runs = read_runs(arguments.runs)
    known = groups(Path())
    names = [name for group in known.values() for name in group]
    if arguments.waiting:
        print(*report.waiting_table(runs, names), sep="\n")
        return
    for title, problems in known.items():
        print(f"## {title}\n", *report.experiments_table(runs, problems), sep="\n")
    print("## help\n", *report.help_table(runs, names), sep="\n")
    if arguments.plot:
        report.plot(runs, known["held-out"], arguments.plot)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    playing = commands.add_parser("play")
    playing.add_argument("runs", type=Path)
    playing.add_argument("names", nargs="*", metavar="NAME")
    playing.add_argument("--tables", type=Path, default=Path("tables"), help="the folder of benchmarks.tables")
    playing.add_argument("--players", nargs="+", choices=PLAYERS, default=["softcombi", "optuna", "random"])
    playing.add_argument("--seeds", type=int, default=30)
    playing.add_argument("--first-seed", type=int, default=20_000)
    playing.set_defaults(command=play_all)
    reporting = commands.add_parser("report")
    reporting.add_argument("runs", type=Path, nargs="+")
    reporting.add_argument("--plot", type=Path, help="draw the held-out tables into this file")
    reporting.add_argument("--waiting", action="store_true", help="compare the waits, of runs made on one machine")
    reporting.set_defaults(command=report_all)
    arguments = parser.parse_args()
    arguments.command(arguments)


if __name__ == "__main__":
    main()
