"""The guided strategy beside random recipes, in campaigns that combine the situations of `random_labs.py`.

    python -m benchmarks.random_campaigns [--campaigns 300] [--first-seed 0] [--only TRAIT=VALUE ...] [--out FILE.csv]

For each family it prints the mean score of both, how many of the later runs failed, and how often these were true:

- a proposal's 90% interval held the measurement (outliers aside);
- the 90% interval of the first-ranked recipe held its true value (not under drift, which leaves that undefined);
- when the advice was to stop, no more than 5% of the way from a typical recipe to the best was left.
"""

import argparse
import time

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks.random_labs import TRAITS, RandomLab
from softcombi_gui import ModelSpec, Request, drain
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.api import Insight
from softcombi_gui.search.moves import sample
from softcombi_gui.strategies.generation import propose_generation

RANDOM_PLAYS = 30
LEFT_TO_GAIN = 0.05


def campaign(seed, fixed, with_insight):
    lab = RandomLab.drawn(seed, **fixed)
    rng = np.random.default_rng([seed, 2])
    history = History.of(lab.design)
    outliers = []
    seconds = []
    for generation in range(lab.generations):
        start = time.process_time()
        proposal = drain(propose_generation(history, Request(size=lab.size), ModelSpec(), rng.integers(2**31), {}))
        seconds.append(time.process_time() - start)
        responses, wrong = lab.measure(proposal.recipes, generation, rng)
        history = history.followed_by(proposal.recipes, responses, proposal.predictions)
        outliers += list(wrong)
    score = lab.score(history.recipes)
    return {
        "seed": seed,
        **lab.traits,
        "guided": score,
        "random": np.mean([lab.score(random_recipes(lab, len(history), rng)) for _ in range(RANDOM_PLAYS)]),
        "failed": np.mean(history.states[history.generations > 2] == "failed"),
        "intervals": coverage(history, ~np.array(outliers)),
        "seconds": np.median(seconds[1:]),
        **(statements(lab, history, score) if with_insight else {}),
    }


def random_recipes(lab, count, rng):
    return sample(lab.space, count, rng)


def coverage(history, honest):
    if "Y" not in history.predictions:
        return np.nan
    _, low, high = history.predictions["Y"]
    measured = history.outcomes["Y"]
    rows = honest & ~np.isnan(measured + low)
    return np.mean(((low <= measured) & (measured <= high))[rows]) if rows.any() else np.nan


def statements(lab, history, score):
    insight = Insight(history)
    found = {"stops": insight.outlook().verdict[0] == "stop"}
    found["stop right"] = float(score >= 1 - LEFT_TO_GAIN) if found["stops"] else np.nan
    if not lab.design.seeks_front and lab.traits["drift"] == "none" and len(history.ranking):
        first = insight.best(1, of=lab.design.objective_names[0]).iloc[0]
        recipe = history.recipes[history.ids == first.id]
        true = History.of(lab.design, recipe, lab.truth(recipe)).outcomes[lab.design.objective_names[0]].item()
        found["first ranked"] = float(first.low <= true <= first.high)
    return found


def summary(table):
    lead = table["guided"] - table["random"]
    row = {"campaigns": len(table), "random": table["random"].mean(), "guided": table["guided"].mean()}
    row |= {"± lead": lead.sem(), "wins": (lead >= 0).mean()}
    rates = [name for name in ("failed", "intervals", "first ranked", "stop right", "seconds") if name in table]
    return pd.Series(row | dict(table[rates].mean()) | {"stops": table.get("stops", pd.Series([0])).sum()})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--campaigns", type=int, default=300)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--only", nargs="*", default=[], metavar="TRAIT=VALUE", help=", ".join(TRAITS))
    parser.add_argument("--no-insight", action="store_true", help="skip the ranking and the advice")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--out", help="a CSV file for the single campaigns")
    arguments = parser.parse_args()
    fixed = dict(pair.split("=") for pair in arguments.only)
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.campaigns)
    plays = (delayed(campaign)(seed, fixed, not arguments.no_insight) for seed in seeds)
    table = pd.DataFrame(Parallel(arguments.jobs)(plays))
    if arguments.out:
        table.to_csv(arguments.out, index=False)
    families = {"all": summary(table)}
    for trait in TRAITS:
        families |= {
            f"{trait}: {value}": summary(part) for value, part in table.groupby(trait) if len(part) < len(table)
        }
    print(pd.DataFrame(families).T.round(3).to_string())


if __name__ == "__main__":
    main()
