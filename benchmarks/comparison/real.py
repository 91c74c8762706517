"""Problems whose laboratory is a table of real measurements."""

from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.comparison.case import Case, Problem, share_of_best
from benchmarks.tables import SOURCES, TASK, Table
from softcombi_gui import build
from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.frames import frame_recipes
from softcombi_gui.rehearsal.labs import Lab

MOST_LEVELS = 12
RELATED_TASKS = 3
# A whole list gives nearly the same first generation for every seed, and so amounts to a single trial.
LISTED_SHARE = 0.8
BALANCE = "Rest of the mixture"


@dataclass(frozen=True)
class Replay:
    """How a table is played."""

    about: str
    source: str
    size: int
    generations: int = 8
    responses: tuple[str, ...] = ()  # the table's first, if none
    goal: str = "maximize"
    listed: bool = False
    mixture: bool = False  # the factors are the amounts of one compound
    select: int | None = None
    related: bool = False


@cache
def read(folder: Path, source: str) -> Table:
    return SOURCES[source].read(folder)


def design_of(rows: pd.DataFrame, table: Table, replay: Replay) -> Design:
    """The design that a chemist would write for these recipes: their options, levels and ranges."""
    if replay.mixture:
        members = [build.element(name, min=0, max=rows[name].max(), step=step_of(rows[name])) for name in rows]
        if not np.allclose(rows.sum(axis=1), 100):
            members.append(build.element(BALANCE, balance=True))
        body = build.compound("Mixture", members, select=replay.select)
    else:
        body = build.condition("Reaction", [factor_of(name, rows[name], table) for name in rows])
    aims = [
        (build.response(name), build.objective(goal=replay.goal, formula=f"[{name}]"))
        for name in replay.responses or table.responses[:1]
    ]
    return build.design(body, aims)


def factor_of(name: str, values: pd.Series, table: Table) -> build.Part:
    levels = sorted(values.unique().tolist())
    if isinstance(levels[0], str):
        return build.choice(name, [build.option(level, smiles=table.smiles.get(level)) for level in levels])
    if len(levels) <= MOST_LEVELS:
        return build.element(name, levels=levels)
    return build.element(name, min=levels[0], max=levels[-1], step=step_of(values))


def step_of(values: pd.Series) -> float:
    """The largest power of ten that divides them all."""
    return next(10.0**-digits for digits in range(-1, 5) if np.allclose(values, values.round(digits), 0, 1e-9))


def lab_of(design: Design, rows: pd.DataFrame) -> Lab:
    """A lab that looks recipes up. One that the table lacks is a failed run."""
    if BALANCE in design.columns:
        rows = rows.assign(**{BALANCE: 100 - rows[[name for name in design.columns if name != BALANCE]].sum(axis=1)})
    known = frame_recipes(design, rows)
    results = dict(zip(keys(known), rows[list(design.response_names)].to_numpy(float), strict=True))
    failed = np.full(len(design.responses), np.nan)
    return Lab(design, lambda recipes: np.array([results.get(key, failed) for key in keys(recipes)]), known=known)


def keys(recipes: Recipes) -> list[tuple[float, ...]]:
    return list(map(tuple, recipes.round(6).tolist()))


def hypervolume(gains: Floats) -> float:
    """The area between the front of two objectives and (0, 0)."""
    points = np.fmax(gains, 0)
    points = points[np.argsort(-points[:, 0])]
    return float(points[:, 0] @ np.diff(np.maximum.accumulate(points[:, 1]), prepend=0))


def case_of(replay: Replay, folder: Path, seed: int) -> Case:
    """Where a table holds several reactions, the seed picks one."""
    rng = np.random.default_rng([seed, 0])
    table = read(folder, replay.source)
    factors = table.factors
    columns = [*factors, *(replay.responses or table.responses[:1])]
    whole = table.rows if TASK in table.rows else table.rows.assign(**{TASK: 0})
    tasks = [rows[columns] for _, rows in whole.groupby(TASK, sort=False)]
    # Shuffled, because the order of a published table hints at its best.
    own = tasks.pop(seed % len(tasks)).sample(frac=LISTED_SHARE if replay.listed else 1, random_state=rng)
    related = []
    if replay.related:
        budget = replay.size * replay.generations
        related = [tasks[n].sample(budget, random_state=rng) for n in rng.choice(len(tasks), RELATED_TASKS, False)]
    lab = lab_of(design_of(own[factors], table, replay), own)
    gains = own[columns[len(factors) :]].to_numpy(float) * (1 if replay.goal == "maximize" else -1)
    if gains.shape[1] == 2:
        return Case(lab, lambda found: hypervolume(found) / hypervolume(gains))
    return Case(lab, share_of_best(np.median(gains), gains.max()), replay.listed, related)


def with_related(replays: dict[str, Replay], *names: str) -> dict[str, Replay]:
    return {f"{name}+": replace(replays[name], about="After three related reactions", related=True) for name in names}


# No default of SoftCombi was chosen with these in view. Move a table to TUNED_ON as soon as one is.
HELD_OUT = {
    "buchwald": Replay("C–N couplings of 15 halides: ligand, base and additive", "buchwald", 4),
    "reizman": Replay("4 Suzuki couplings in flow: catalyst and 3 conditions", "reizman", 3, listed=True),
    "aniline": Replay("A C–N coupling in flow: catalyst, base and 3 conditions", "aniline", 3, listed=True),
    "boronate": Replay("A Suzuki coupling: 4 conditions", "boronate", 4, listed=True),
    "enzymes": Replay("An enzymatic oxidation: 4 conditions", "enzymes", 3, listed=True),
    "fullerenes": Replay("A fullerene adduct in flow: 3 conditions", "fullerenes", 3),
    "wf3": Replay("Light stability of polymer blends", "wf3", 8, goal="minimize", listed=True, mixture=True),
}
HELD_OUT_RELATED = with_related(HELD_OUT, "buchwald", "reizman")
TUNED_ON = {
    "oer": Replay("Oxygen evolution on up to 4 of 6 metals", "oer", 12, goal="minimize", mixture=True, select=4),
    "butadiene": Replay("Butadiene from ethanol on 14 elements", "butadiene", 5, listed=True, mixture=True),
    "photocatalysis": Replay("Hydrogen from 10 doses", "photocatalysis", 8, listed=True),
    "arylation": Replay("A direct arylation: ligand, base, solvent and 2 conditions", "arylation", 8),
    "suzuki": Replay("15 Suzuki couplings: ligand, base and solvent", "suzuki", 6),
    "amide": Replay("10 amidations: activator, base and solvent", "amide", 4),
    "phosphines": Replay("5 couplings with 90 ligands", "phosphines", 3),
    "pce10": Replay("Light stability of polymer blends", "pce10", 8, goal="minimize", listed=True, mixture=True),
}
TUNED_ON_RELATED = with_related(TUNED_ON, "suzuki", "amide", "phosphines")
# Tuned on too. It stands apart because BayBE takes minutes for each generation.
METHANE = {
    "methane": Replay("Oxidative coupling: 59 catalysts and 4 conditions", "methane", 20),
    "methane-front": Replay("Conversion against selectivity", "methane", 20, 16, ("CH4 conversion", "C2 selectivity")),
}


def problems(replays: dict[str, Replay], folder: Path) -> dict[str, Problem]:
    return {
        name: Problem(replay.about, partial(case_of, replay, folder), replay.size, replay.generations)
        for name, replay in replays.items()
    }


def methane_results(folder: Path) -> tuple[Design, pd.DataFrame]:
    """The largest table and its design, for the benchmarks of speed."""
    table = read(folder, "methane")
    return design_of(table.rows[table.factors], table, METHANE["methane"]), table.rows[[*table.factors, "C2 yield"]]
