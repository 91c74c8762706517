"""Whether a related reaction's network, retrained on 20 samples, beats a model trained on 85 from nothing.

    python -m benchmarks.transfer [--seeds 10]
    python -m benchmarks.transfer --tables TABLES [--pair Mn-Na2WO4/SiO2 Mn-Na2WO4/SiC]

The first is between made-up kinetics of two paraffins. The second takes the measurements of Nguyen, Taniike et al.
(2020) on the oxidative coupling of methane, from the folder of `benchmarks.tables`.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.tables import SOURCES
from softcombi_gui.design.files import parse_design
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.frames import frame_recipes, recipe_frame
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import drain
from softcombi_gui.library.folder import Library
from softcombi_gui.library.transfer import trying_transfer
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import fit_surrogate
from softcombi_gui.rehearsal.labs import lab_for
from softcombi_gui.search.moves import sample

FEW, MANY = 20, 85
OCM_INPUTS, OCM_OUTPUTS = ["Temperature", "Flow", "CH4/O2", "Ar fraction"], ["C2 yield", "CH4 conversion"]
OCM_PAIRS = [("Mn-Na2WO4/SiO2", "Mn-Na2WO4/SiC"), ("Mn-Na2WO4/SiO2", "Na2WO4/SiO2"), ("Mn-Na2WO4/SiO2", "MgO")]
Draw = Callable[[np.random.Generator], tuple[pd.DataFrame, pd.DataFrame]]  # rows to learn from, and to test on


def compare(title: str, design: Design, related: pd.DataFrame, draw: Draw, seeds: int) -> None:
    """Prints the RMSE on new rows, averaged over the responses and the seeds."""
    with tempfile.TemporaryDirectory() as folder:
        saved = Library(folder).save_sheet("related", related, list(design.columns), design.response_names)

    def history(table: pd.DataFrame) -> History:
        return History.of(design, frame_recipes(design, table), table[design.response_names].to_numpy())

    errors, used = [], 0
    for seed in range(seeds):
        known, unseen = draw(np.random.default_rng(seed))
        trial = drain(trying_transfer(history(known[:FEW]), ModelSpec(), saved, seed=seed))
        used += trial.used
        network = ModelSpec(kind="perceptron", layers=saved.network.layers, penalty=0.02)
        models = [(trial.spec if trial.used else ModelSpec(), FEW), (ModelSpec(), FEW)]
        for spec, rows in [*models, (network, MANY), (ModelSpec(kind="ensemble"), MANY), (ModelSpec(), MANY)]:
            made = drain(fit_surrogate(history(known[:rows]), spec, seed)).predict(frame_recipes(design, unseen))
            errors.append(np.mean([np.mean((made[n].value - unseen[n]) ** 2) ** 0.5 for n in design.response_names]))
    means = " | ".join(f"{error:.2f}" for error in np.reshape(errors, (seeds, -1)).mean(axis=0))
    print(f"| {title} | {len(related)} | {used} of {seeds} | {means} |", flush=True)


def paraffins(old: str, new: str, seeds: int) -> None:
    def table(paraffin: str, rows: int, rng: np.random.Generator, noisy: bool = True) -> pd.DataFrame:
        lab = lab_for("isomerisation", paraffin=paraffin)
        recipes = sample(compile_design(lab.design), rows, rng)
        values = lab.measure(recipes, rng) if noisy else lab.truth(recipes)
        return recipe_frame(lab.design, recipes).join(pd.DataFrame(values, columns=lab.design.response_names))

    related, design = table(old, 850, np.random.default_rng(10_000)), lab_for("isomerisation").design
    compare(f"{old} to {new}", design, related, lambda rng: (table(new, MANY, rng), table(new, 300, rng, False)), seeds)


def catalysts(data: pd.DataFrame, old: str, new: str, seeds: int) -> None:
    levels = {name: " ".join(map(str, sorted(data[name].unique()))) for name in OCM_INPUTS}
    elements = "".join(f'<element name="{name}" levels="{values}"/>' for name, values in levels.items())
    responses = "".join(f'<response name="{name}"/>' for name in OCM_OUTPUTS)
    objective = '<objective goal="maximize" formula="[C2 yield]"/>'
    design = parse_design(f'<design><condition name="Reactor">{elements}</condition>{responses}{objective}</design>')

    def draw(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
        shuffled = data[data["Catalyst"] == new].sample(frac=1, random_state=rng)
        return shuffled[:MANY], shuffled[MANY:]

    compare(f"{old} to {new}", design, data[data["Catalyst"] == old], draw, seeds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--tables", type=Path)
    parser.add_argument("--pair", nargs=2, action="append")
    options = parser.parse_args()
    print(
        "| Transfer | Related rows | Used | Transfer, 20 | Automatic, 20 | Network, 85 | Ensemble, 85 | Automatic, 85 |"
    )
    if options.tables:
        for pair in options.pair or OCM_PAIRS:
            catalysts(SOURCES["methane"].read(options.tables).rows, *pair, options.seeds)
    else:
        for pair in options.pair or [("octane", "heptane"), ("hexane", "heptane"), ("octane", "hexane")]:
            paraffins(*pair, options.seeds)


if __name__ == "__main__":
    main()
