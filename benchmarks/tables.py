"""The public tables of real measurements that the benchmarks replay: where each comes from, and how it is read.

    python -m benchmarks.tables FOLDER      download those that the folder lacks, and count their recipes

The tables are other people's, under their own licences, and are not part of this project.
"""

import sys
import urllib.parse
import urllib.request
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

TASK = "Task"
ABSENT = "None"


@dataclass(frozen=True)
class Table:
    """Distinct recipes and their mean results. The column `TASK` tells apart the reactions that one file holds."""

    rows: pd.DataFrame
    responses: tuple[str, ...]
    smiles: Mapping[str, str] = field(default_factory=dict)  # by the option's name

    @property
    def factors(self) -> list[str]:
        return [name for name in self.rows if name != TASK and name not in self.responses]


@dataclass(frozen=True)
class Source:
    """Files in a repository on GitHub, and the function that makes a `Table` of them."""

    credit: str
    repository: str
    commit: str
    paths: tuple[str, ...]
    parse: Callable[..., Table]

    def url(self, path: str) -> str:
        return f"https://raw.githubusercontent.com/{self.repository}/{self.commit}/{urllib.parse.quote(path)}"

    def file(self, folder: Path, path: str) -> Path:
        return folder / self.repository / path

    def download(self, folder: Path) -> None:
        for path in self.paths:
            file = self.file(folder, path)
            if not file.exists():
                with urllib.request.urlopen(self.url(path), timeout=60) as response:
                    content = response.read()
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)

    def read(self, folder: Path) -> Table:
        return self.parse(*(self.file(folder, path) for path in self.paths))


def averaged(rows: pd.DataFrame, *responses: str, smiles: Mapping[str, str] | None = None, decimals: int = 4) -> Table:
    """Round the recipes, and average the repeats."""
    keys = [name for name in rows if name not in responses]
    rounded = rows.round(dict.fromkeys(keys, decimals))
    return Table(rounded.groupby(keys, sort=False, as_index=False).mean(), responses, smiles or {})


def picked(rows: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    return rows[list(names)].rename(columns=names)


def with_numbered_molecules(rows: pd.DataFrame, *columns: str) -> Table:
    """Where a file has only SMILES, the options are called Ligand 1, Ligand 2 and so on."""
    smiles = {}
    for column in columns:
        names = {text: f"{column} {number}" for number, text in enumerate(rows[column].dropna().unique(), 1)}
        rows = rows.assign(**{column: rows[column].map(names).fillna(ABSENT)})
        smiles |= {name: text for text, name in names.items()}
    return averaged(rows, "Yield", smiles=smiles)


def buchwald(file: Path) -> Table:
    names = {"aryl halide": TASK, "ligand": "Ligand", "base": "Base", "additive": "Additive", "yield": "Yield"}
    return with_numbered_molecules(picked(pd.read_csv(file), names), "Ligand", "Base", "Additive")


def suzuki(file: Path) -> Table:
    rows = pd.read_csv(file)
    rows = rows.assign(pair=rows["reactant_1_smiles"] + "." + rows["reactant_2_smiles"], percent=100 * rows["yield"])
    names = {
        "pair": TASK,
        "ligand_smiles": "Ligand",
        "reagent_1_smiles": "Base",
        "solvent_1_smiles": "Solvent",
        "percent": "Yield",
    }
    return with_numbered_molecules(picked(rows, names), "Ligand", "Base", "Solvent")


def arylation(file: Path) -> Table:
    names = {
        "Base_SMILES": "Base",
        "Ligand_SMILES": "Ligand",
        "Solvent_SMILES": "Solvent",
        "Concentration": "Concentration",
        "Temp_C": "Temperature",
        "yield": "Yield",
    }
    return with_numbered_molecules(picked(pd.read_csv(file), names), "Base", "Ligand", "Solvent")


def named_molecules(substrates: list[str], *roles: str) -> Callable[[Path], Table]:
    """For the files with a column of names and one of SMILES for each role."""

    def parse(file: Path) -> Table:
        rows = pd.read_csv(file)
        rows[TASK] = rows[substrates].astype(str).agg(".".join, axis=1)
        smiles = {}
        for role in roles:
            rows[role.capitalize()] = rows[f"{role}_name"].str.strip()
            smiles |= dict(zip(rows[role.capitalize()], rows[f"{role}_smiles"], strict=True))
        names = {TASK: TASK} | {role.capitalize(): role.capitalize() for role in roles} | {"yield": "Yield"}
        return averaged(picked(rows, names), "Yield", smiles=smiles)

    return parse


def methane(file: Path) -> Table:
    rows = pd.read_csv(file)
    rows["Ar fraction"] = np.round(20 * rows["Ar_flow"] / rows["Total_flow"]) / 20  # the flows are rounded to 0.1
    names = {
        "Name": "Catalyst",
        "Temp": "Temperature",
        "Total_flow": "Flow",
        "CH4/O2": "CH4/O2",
        "Ar fraction": "Ar fraction",
        "C2y": "C2 yield",
        "CH4_conv": "CH4 conversion",
        "C2s": "C2 selectivity",
    }
    return averaged(picked(rows, names), "C2 yield", "CH4 conversion", "C2 selectivity")


def photocatalysis(file: Path) -> Table:
    rows = pd.read_csv(file, index_col=0).rename(columns={"Target": "Hydrogen"})
    return averaged(rows, "Hydrogen", decimals=2)


def butadiene(file: Path) -> Table:
    return averaged(pd.read_csv(file, index_col=0).rename(columns={"C4H6 yield (%)": "Yield"}), "Yield")


def headless(*names: str, fractions: bool = False) -> Callable[[Path], Table]:
    """For Olympus's files, which have no header. Fractions become percentages."""

    def parse(file: Path) -> Table:
        rows = pd.read_csv(file, names=names)
        if fractions:
            rows[list(names[:-1])] *= 100
        return averaged(rows, names[-1])

    return parse


def flow_runs(*names: str) -> Callable[..., Table]:
    """For Summit's files: a reaction in each, types under the header, the factors first and the yield last."""

    def parse(*files: Path) -> Table:
        parts = []
        for file in files:
            rows = pd.read_csv(file, skiprows=[1], index_col=0)
            factors = rows.iloc[:, : len(names)].set_axis(names, axis=1)
            parts.append(factors.assign(**{TASK: file.stem, "Yield": rows.iloc[:, -1]}))
        return averaged(pd.concat(parts), "Yield", decimals=2)

    return parse


def from_olympus(credit: str, name: str, parse: Callable[..., Table], commit: str = "") -> Source:
    commit = commit or "e42c85909aa8d7b729ddebf1a7108b2a4a493620"
    paths = (f"src/olympus/datasets/dataset_{name}/data.csv",)
    return Source(credit, "aspuru-guzik-group/olympus", commit, paths, parse)


def from_summit(credit: str, names: list[str], parse: Callable[..., Table]) -> Source:
    paths = tuple(f"summit/benchmarks/data/{name}.csv" for name in names)
    return Source(credit, "sustainable-processes/summit", "HEAD", paths, parse)


def from_gauche(credit: str, name: str, parse: Callable[..., Table]) -> Source:
    return Source(credit, "leojklarner/gauche", "HEAD", (f"gauche/datasets/reactions/{name}.csv",), parse)


def from_doyle(credit: str, path: str, parse: Callable[..., Table]) -> Source:
    return Source(credit, "beef-broccoli/ochem-data", "e739f4d4d2002218fd225de5e8b2e6c235cabd6b", (path,), parse)


SOURCES = {
    "buchwald": from_gauche("Ahneman et al. (2018)", "DreherDoyle", buchwald),
    "reizman": from_summit(
        "Reizman et al. (2016)",
        [f"reizman_suzuki_case_{number}" for number in (1, 2, 3, 4)],
        flow_runs("Catalyst", "Residence time", "Temperature", "Loading"),
    ),
    "aniline": from_summit(
        "Baumgartner et al. (2019)",
        ["baumgartner_aniline_cn_crosscoupling"],
        flow_runs("Catalyst", "Base", "Base equivalents", "Temperature", "Residence time"),
    ),
    "fullerenes": from_olympus(
        "Walker et al. (2017)", "fullerenes", headless("Time", "Sultine", "Temperature", "Product")
    ),
    "enzymes": from_olympus(
        "Olympus", "alkox", headless("Catalase", "Peroxidase", "Alcohol oxidase", "pH", "Conversion")
    ),
    "boronate": from_olympus("Olympus", "suzuki", headless("Temperature", "Pd loading", "ArBpin", "K3PO4", "Yield")),
    "wf3": from_olympus(
        "Langner et al. (2020)", "photo_wf3", headless("WF3", "P3HT", "PCBM", "oIDTBR", "Degradation", fractions=True)
    ),
    "oer": from_olympus(
        "Stein et al. (2019); Rohr et al. (2020)",
        "oer_plate_3496",
        headless("Ni", "Fe", "Co", "Mn", "Ce", "La", "Overpotential", fractions=True),
        commit="d74b0988f59205e736202c47f2c6c5638cb52f36",
    ),
    "methane": Source(
        "Nguyen, Taniike et al. (2020)",
        "swamilikes2code/Python_based_Interactive_Scientific_Visualization",
        "53cd4f61b03032d675ae528127ceadf00ea45818",
        ("catalysis_visualization/data/OCM-data.csv",),
        methane,
    ),
    "butadiene": Source(
        "Taniike et al. (2024)",
        "TaniikeLaboratory/Automatic-feature-engineering-for-catalyst-small-data",
        "HEAD",
        ("ETB_dataset.csv",),
        butadiene,
    ),
    "photocatalysis": Source(
        "Burger et al. (2020)",
        "Ablatif6c/HypBO",
        "7e4931ef6119e6c3244691b66280fb08fd51e2a3",
        ("resources/functions/Burger et al. 2020/data/her_data_bb.csv",),
        photocatalysis,
    ),
    "arylation": Source(
        "Shields et al. (2021)",
        "b-shields/edbo",
        "f7890ae84ca6347de7010cfd9dad9a3df3bd8a8f",
        ("experiments/data/direct_arylation/experiment_index.csv",),
        arylation,
    ),
    "suzuki": from_gauche("Perera et al. (2018)", "SuzukiMiyaura", suzuki),
    "amide": from_doyle(
        "Wang et al. (2024)", "deebo/amidation.csv", named_molecules(["nucleophile_id"], "activator", "base", "solvent")
    ),
    "phosphines": from_doyle(
        "Newman-Stonebraker et al. (2021)",
        "deebo/unused/vbur.csv",
        named_molecules(["chloride_smiles", "boronic_acid_smiles"], "ligand"),
    ),
    "pce10": from_olympus(
        "Langner et al. (2020)",
        "photo_pce10",
        headless("PCE10", "P3HT", "PCBM", "oIDTBR", "Degradation", fractions=True),
    ),
}


def main(folder: Path) -> int:
    failures = 0
    for name, source in SOURCES.items():
        try:
            source.download(folder)
        except OSError as error:
            failures += 1
            print(f"{name}: {error}. Save these yourself:")
            for path in source.paths:
                print(f"  {source.url(path)}\n  as {source.file(folder, path)}")
        else:
            print(f"{name}: {len(source.read(folder).rows):,} recipes, by {source.credit}")
    return failures


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
