"""Made-up campaigns and sheets. Each function writes files in the present folder, at `scale` times the usual size."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import chdir
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui import Campaign, build
from softcombi_gui.design.files import parse_design
from softcombi_gui.design.molecules import known_molecules
from softcombi_gui.design.periodic import PLACES, is_metal_compound
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.frames import frame_recipes, recipe_frame
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.rehearsal.labs import lab_for
from softcombi_gui.search.moves import sample

Inputs = Callable[[int], None]
CAMPAIGN = "campaign.softcombi"
SHEET = "sheet.xlsx"
SIZE = 24
METALS = list(filter(is_metal_compound, PLACES))
YIELD = (build.response("Yield"), build.objective(goal="maximize", formula="Yield"))

REACTOR = '<reactor channels="16" block="4"/>'
OBJECTIVE = '<objective name="Methanol yield" goal="maximize" formula="Conversion * Selectivity / 100"/>'
LIMIT = '<limit response="Cost" max="1"/>'
WITH_REACTOR = (
    EXAMPLES["methanol"]
    .design_path.read_text("utf-8")
    .replace('name="Cu"', 'name="Cu" tolerance="0.5"')
    .replace('name="Calcination"', 'name="Calcination" tolerance="10"')
    .replace(LIMIT, f'{LIMIT}<limit response="Selectivity" min="40"/>')
)
PLAIN = WITH_REACTOR.replace(REACTOR, "").replace(' reactor="each"', "")


def copy_of(inputs: Inputs, scale: int) -> None:
    shutil.copytree(_made(inputs, scale).name, ".", dirs_exist_ok=True)


@cache
def _made(inputs: Inputs, scale: int) -> tempfile.TemporaryDirectory:
    folder = tempfile.TemporaryDirectory()
    with chdir(folder.name):
        inputs(scale)
    return folder


def _random(design, count: int) -> pd.DataFrame:
    return recipe_frame(design, sample(compile_design(design), count, np.random.default_rng(count)))


def _measured(recipes: pd.DataFrame) -> pd.DataFrame:
    lab = lab_for("methanol")
    values = lab.measure(frame_recipes(lab.design, recipes), np.random.default_rng(len(recipes)))
    return pd.DataFrame(values.round(2), columns=lab.design.response_names)


def _played(xml: str, size: int, generations: int) -> Campaign:
    campaign = Campaign.create(CAMPAIGN, parse_design(xml), seed=0)
    for _ in range(generations):
        recipes = campaign.propose(size)
        campaign.record(recipes[["id"]].join(_measured(recipes)), accept=True)
    return campaign


def _with_hills(design, count: int) -> Campaign:
    """Random recipes, with responses that are each a hill with a top of its own."""
    rng = np.random.default_rng(0)
    recipes = sample(compile_design(design), count, rng)
    values = np.nan_to_num(recipes)
    values = values / values.max(axis=0).clip(1e-9)
    squares = ((values[:, None] - rng.random((len(design.responses), values.shape[1]))) ** 2).mean(axis=2)
    results = 100 * np.exp(-6 * squares) + rng.standard_normal(squares.shape) / 2
    campaign = Campaign.create(CAMPAIGN, design, seed=0)
    table = recipe_frame(design, recipes).join(pd.DataFrame(results, columns=design.response_names))
    campaign.record(table, accept=True)
    return campaign


# The methanol example, with tolerances and a second limit.


def empty(_: int) -> None:
    Campaign.create(CAMPAIGN, parse_design(PLAIN), seed=0)


def results(scale: int) -> None:
    """Eight guided generations, with a failed run and a wild value."""
    campaign = _played(PLAIN, SIZE * scale, 8)
    ids = campaign.history().ids
    campaign.record(pd.DataFrame({"id": ids[[30]], "Conversion": 99.0}), accept=True)
    campaign.fail(campaign.replicate(ids[5]))


def usual_results(_: int) -> None:
    copy_of(results, 1)


def few_results(scale: int) -> None:
    _played(PLAIN, 15 * scale, 2)


def _revised(xml: str) -> Inputs:
    def inputs(scale: int) -> None:
        copy_of(results, scale)
        Campaign.open(CAMPAIGN).revise(parse_design(xml))

    return inputs


_THREE = "".join(
    f'<objective goal="{goal}" formula="{name}"/>'
    for name, goal in {"Conversion": "maximize", "Selectivity": "maximize", "Cost": "minimize"}.items()
)
front = _revised(PLAIN.replace(OBJECTIVE, _THREE))
no_objective = _revised(PLAIN.replace(OBJECTIVE, ""))
formula_rule = _revised(PLAIN.replace(LIMIT, f'{LIMIT}<rule formula="Cu * ZnO" min="15" max="40"/>'))


def reactor(scale: int) -> None:
    """Four generations of 16 catalysts at three temperatures, calcined in fours."""
    _played(WITH_REACTOR.replace('name="Calcination"', 'name="Calcination" reactor="block"'), 48 * scale, 4)


def in_the_lab(scale: int) -> None:
    """A pending generation, and its sheet filled in."""
    copy_of(results, 1)
    campaign = Campaign.open(CAMPAIGN)
    measured = _measured(campaign.propose(SIZE * scale, out=SHEET))
    bench = pd.read_excel(SHEET, engine="openpyxl")
    bench[[f"{name} (%)" for name in measured]] = measured.to_numpy()
    bench.to_excel(SHEET, index=False)


def _other_results(count: int) -> pd.DataFrame:
    recipes = _random(parse_design(PLAIN), count)
    return recipes.join(_measured(recipes))


def earlier_data(scale: int) -> None:
    """A sheet in which every tenth conversion is in doubt."""
    empty(scale)
    table = _other_results(200 * scale).astype({"Conversion": object})
    table.loc[::10, "Conversion"] = "n.d."
    table.to_excel(SHEET, index=False)


def listed(scale: int) -> None:
    copy_of(results, 1)
    table = _random(parse_design(PLAIN), 5000 * scale).drop(columns="Al2O3")
    table["Calcination"] = np.random.default_rng(0).uniform(300, 500, len(table)).round(1)
    table.to_csv("list.csv", index=False)


def related_sheet(scale: int) -> None:
    _played(PLAIN, SIZE, 1)
    _other_results(300 * scale).to_excel(SHEET, index=False)


def related(scale: int) -> None:
    copy_of(related_sheet, scale)
    Campaign.open(CAMPAIGN).learn_from(SHEET)


# Other designs.


def _settings(count: int, **attributes) -> list:
    return [build.element(f"X{number}", min=0, max=100, step=1, **attributes) for number in range(count)]


def tight_rule(scale: int) -> None:
    count = 100 * scale
    factors = "".join(f'<element name="X{number}" min="0" max="100" step="1"/>' for number in range(count))
    terms = "".join(f'<term name="X{number}"/>' for number in range(count))
    aim = '<response name="Yield"/><objective goal="maximize" formula="Yield"/>'
    body = f'<condition name="Settings">{factors}</condition><linear max="{30 * count}">{terms}</linear>'
    Campaign.create(CAMPAIGN, parse_design(f"<design>{body}{aim}</design>"), seed=0)


def many_objectives(scale: int) -> None:
    names = [f"Y{number}" for number in range(2 * scale)]
    aims = [build.objective(goal="maximize", formula=name) for name in names]
    _with_hills(build.design(build.condition("Settings", _settings(6)), map(build.response, names), aims), 96)


def additives(scale: int) -> None:
    some = [build.element(name, min=0.5, max=5, step=0.5) for name in METALS[:50]]
    mixture = build.compound(
        "Catalyst", build.section("Additives", some, select=3), build.element("SiO2", balance=True)
    )
    _with_hills(build.design(mixture, *YIELD), 30 * scale)


def _ligands(count: int) -> dict[str, str]:
    known = [molecule.smiles for molecule in known_molecules()]
    structures = [
        *known,
        *(f"{'C' * (1 + number % 14)}P({'C' * (1 + number // 14)})c1ccccc1" for number in range(count)),
    ]
    return {f"L{number}": structures[number] for number in range(count)}


def molecules(scale: int) -> None:
    hunches = {0: {"hunch": "promising"}, 1: {"hunch": "unlikely"}}
    options = [
        build.option(name, smiles=smiles, **hunches.get(number % 10, {}))
        for number, (name, smiles) in enumerate(_ligands(30 * scale).items())
    ]
    _with_hills(build.design(build.condition("Coupling", build.choice("Ligand", options), _settings(3)), *YIELD), 48)


def screening(scale: int) -> None:
    Campaign.create(CAMPAIGN, build.design(build.condition("Settings", _settings(7 * scale)), *YIELD), seed=0)


def shared_value(_: int) -> None:
    xml = PLAIN.replace('name="Calcination"', 'name="Calcination" shared-by="4"')
    Campaign.create(CAMPAIGN, parse_design(xml), seed=0)


# Sheets with no campaign.


def _slots(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    columns = {}
    for slot in (1, 2, 3):
        columns[f"M{slot}"] = rng.choice(METALS[8 * slot : 8 * slot + 8], rows)
        columns[f"M{slot} wt%"] = rng.integers(1, 20, rows) / 4
    columns["Support"] = rng.choice(["SiO2", "Al2O3", "TiO2"], rows)
    columns["T (°C)"] = rng.choice([400, 450, 500], rows)
    return pd.DataFrame(columns)


def slot_sheet(scale: int) -> None:
    """Metals in slots, results with margins, a grade, and ligands with their SMILES."""
    rng = np.random.default_rng(1)
    table = _slots(200 * scale)
    ligands = _ligands(20)
    table["Ligand"] = rng.choice(list(ligands), len(table))
    table["Ligand SMILES"] = table["Ligand"].map(ligands)
    table["Yield (%)"] = [f"{value:.1f} ± 2" for value in rng.uniform(5, 95, len(table))]
    table["Stable"] = rng.choice(["pass", "fail"], len(table))
    table.to_excel(SHEET, index=False)


def curve_sheet(scale: int) -> None:
    table = _slots(50 * scale).merge(pd.DataFrame({"TOS (h)": np.arange(10)}), how="cross")
    decayed = 10 * table["M1 wt%"] * np.exp(-table["TOS (h)"] / 20)
    table["Yield (%)"] = (decayed + np.random.default_rng(0).random(len(table))).round(2)
    table.to_excel(SHEET, index=False)


def curves(scale: int) -> None:
    curve_sheet(scale)
    Campaign.from_sheet(CAMPAIGN, Path(SHEET), maximize="Yield", accept=True, seed=0)


def wide_sheet(scale: int) -> None:
    """A running number, 4 of 60 metals on a support, 14 settings, 4 choices and 10 results."""
    rows = 500 * scale
    rng = np.random.default_rng(0)
    amounts = np.zeros((rows, 60))
    for row in amounts:
        row[rng.choice(60, 4, replace=False)] = rng.integers(1, 40, 4) / 4
    columns = {"No": np.arange(rows) + 1, **dict(zip(METALS, amounts.T, strict=False))}
    columns["Al2O3"] = 100 - amounts.sum(axis=1)
    columns |= {f"Zone {number} (°C)": rng.uniform(100, 900, rows).round(1) for number in range(14)}
    columns |= {f"Method {number}": rng.choice(list("abcdefg"), rows) for number in range(4)}
    columns |= {f"Yield {number or ''} (%)": rng.uniform(0, 100, rows).round(3) for number in range(10)}
    pd.DataFrame(columns).to_excel(SHEET, index=False, engine="xlsxwriter")
