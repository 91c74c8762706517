"""What related sources and hunches save on real tables, and what misleading ones cost.

    python benchmarks/related.py tasks TABLE.csv --size 4     a column "Task", the factors, and last the response
    python benchmarks/related.py split OCM.csv                two campaigns on the methane table that share 6 catalysts
    python benchmarks/related.py large                        the time for a generation with 20,000 related rows

A figure is the experiments needed, as a share of those needed with no help, to reach the mean scores of the unhelped
campaigns' third to last generations.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui import Campaign
from softcombi_gui import build as b

GENERATIONS = 8
SOURCES = 3


def started(table, seed, hunches=None):
    """A campaign over a table's factors, whose last column is to be maximised."""
    *factors, response = table.columns
    members = []
    for name in factors:
        values = sorted(table[name].unique().tolist())
        if isinstance(values[0], str):
            members.append(b.choice(name, [b.option(v, hunch=(hunches or {}).get((name, v))) for v in values]))
        else:
            members.append(b.element(name, levels=values))
    design = b.design(
        b.condition("Factors", members), b.response(response), b.objective(goal="maximize", formula=f"[{response}]")
    )
    return Campaign.create(Path(tempfile.mkdtemp(dir=FOLDER)) / "c.softcombi", design, seed=seed)


def play(campaign, table, size, sources=()):
    """The best result after each generation: 0 for the table's median, and 1 for its best."""
    *factors, response = table.columns
    for number, source in enumerate(sources):
        campaign.learn_from(source, name=f"Source {number}")
    best = []
    for _ in range(GENERATIONS):
        results = campaign.propose(size).merge(table, on=factors, how="left")[["id", response]]
        campaign.record(results.assign(state=np.where(results[response].isna(), "failed", "measured")), accept=True)
        best.append(results[response].max())
    return (np.fmax.accumulate(best) - table[response].median()) / (table[response].max() - table[response].median())


def hunches_of(table, right):
    """The best and the worst quarter of each choice's options."""
    found = {}
    for name in table.select_dtypes(exclude="number"):
        order = table.groupby(name)[table.columns[-1]].mean().sort_values(ascending=right).index
        count = max(len(order) // 4, 1)
        found |= {(name, option): "unlikely" for option in order[:count]}
        found |= {(name, option): "promising" for option in order[-count:]}
    return found


def tasks(whole, size, seed):
    rng = np.random.default_rng(seed)
    tables = [rows.drop(columns="Task").dropna(axis=1, how="all") for _, rows in whole.groupby("Task")]
    own = tables.pop(seed % len(tables))
    response = own.columns[-1]
    sources = [tables[n].sample(size * GENERATIONS, random_state=rng) for n in rng.choice(len(tables), SOURCES, False)]
    shuffled = [source.assign(**{response: rng.permutation(source[response])}) for source in sources]
    turned = [source.assign(**{response: source[response].max() - source[response]}) for source in sources]
    helps = {"none": (), "related": sources, "shuffled": shuffled, "reversed": turned}
    curves = {name: play(started(own, seed), own, size, given) for name, given in helps.items()}
    for name, right in {"right hunches": True, "wrong hunches": False}.items():
        curves[name] = play(started(own, seed, hunches_of(own, right)), own, size)
    return curves


def split(whole, size, seed):
    whole = whole.iloc[:, :6]
    catalysts = np.random.default_rng(seed).permutation(whole["Catalyst"].unique())
    half = len(catalysts) // 2
    first, second = (whole[whole["Catalyst"].isin(part)] for part in (catalysts[: half + 3], catalysts[half - 3 :]))
    earlier = started(first, seed)
    play(earlier, first, size)
    return {
        name: play(started(second, seed), second, size, given)
        for name, given in {"none": (), "related": [earlier]}.items()
    }


def large():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 21, (20_000, 8)), columns=list("abcdefgh"))
    table["Yield"] = 50 * np.exp(-((table - 12) ** 2).sum(axis=1) / 300) + rng.normal(size=len(table))
    started(table, 0).propose(4)  # loads the libraries
    campaign = started(table, 1)
    for number in range(SOURCES):
        campaign.learn_from(table[number::SOURCES], name=f"Source {number}")
    for generation in range(1, 4):
        start = time.perf_counter()
        recipes = campaign.propose(24)
        print(f"generation {generation}: {time.perf_counter() - start:.2f} s")
        campaign.record(recipes[["id"]].assign(Yield=recipes["a"] + rng.normal(size=24)))


def needed(curve, score):
    return np.interp(score, np.append(0, curve + 1e-9 * np.arange(len(curve))), np.arange(len(curve) + 1))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["tasks", "split", "large"])
    parser.add_argument("table", type=Path, nargs="?")
    parser.add_argument("--size", type=int, default=12)
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.what == "large":
        return large()
    whole = pd.read_csv(arguments.table)
    one_seed = tasks if arguments.what == "tasks" else split
    runs = [one_seed(whole, arguments.size, arguments.first_seed + n) for n in range(arguments.seeds)]
    curves = {name: np.mean([run[name] for run in runs], axis=0) for name in runs[0]}
    for name, curve in curves.items():
        scores = np.linspace(curves["none"][2], min(curves["none"][-1], curve[-1]), 8)
        share = np.exp(np.log(needed(curve, scores) / needed(curves["none"], scores)).mean())
        print(f"{name:14} {share:.2f}  ", *(f"{score:.3f}" for score in curve))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        FOLDER = Path(name)
        main()
