"""Seconds to propose a batch, beside BayBE, in one process. Needs BayBE and PyTorch.

    python benchmarks/waiting.py SUITE [NAME ...] [--generations N] [--seed 100] [--append RUNS.jsonl]

SUITE is as for `comparison.py`. Each tool plays a whole campaign, and the median over its batches after the first is
taken. Ours goes through `Campaign.propose`, so it includes storing the generation on disk.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from comparison import suite


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("names", nargs="*", default=["oer", "oxides", "ridges"])
    parser.add_argument("--generations", type=int, help="stop each campaign early")
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--append", type=Path, help="keep BayBE's runs, for comparison.py --more-peers")
    arguments = parser.parse_args()
    players, problems, run = suite(arguments.suite)
    ratios = []
    for name in arguments.names:
        ours, theirs = (
            run.play(problems[name], player, arguments.seed, arguments.generations)
            for player in (players.SoftCombi, players.BayBE)
        )
        if arguments.append and not arguments.generations:
            with arguments.append.open("a", encoding="utf-8") as file:
                print(json.dumps({"problem": name, "player": "baybe"} | theirs), file=file)
        short, long = (np.median(played["seconds"][1:]) for played in (ours, theirs))
        ratios.append(long / short)
        print(f"{name:8} SoftCombi {short:.3f} s   BayBE {long:.2f} s   {ratios[-1]:.0f} times as fast", flush=True)
    print(f"Geometric mean: {np.exp(np.mean(np.log(ratios))):.0f} times")


if __name__ == "__main__":
    main()
