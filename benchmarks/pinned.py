"""Write what the product proposes, predicts, plans and prints for fixed seeds, to show that a change alters nothing.

    python -m benchmarks.pinned BEFORE [DESIGN.xml ...]      then change the code, and
    python -m benchmarks.pinned AFTER [DESIGN.xml ...] && diff -r BEFORE AFTER

It uses only what the manual describes, so it also runs on an earlier release. Numbers are written in full. Compare on
one machine: another processor may round differently.
"""

import argparse
import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui import Campaign, Library, ModelSpec, SoftCombiError, optimise, rehearse, train
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.rehearsal.labs import run_pending

KINDS = ("perceptron", "ensemble", "gaussian", "support-vector", "radial-basis", "trees", "linear")
DATES = re.compile(r"\d{4}-\d\d-\d\d(T[\d:+-]+)?")

LABORATORY = """<design name="Laboratory">
<compound name="Catalyst" unit="wt%"><element name="Ni" min="5" max="30" step="0.5"/>
<section name="Promoters" select="2"><element name="La" min="0.5" max="5" step="0.5"/>
<element name="Ce" min="0.5" max="5" step="0.5"/><element name="K" min="0.1" max="1" step="0.1"/></section>
<element name="Al2O3" balance="true"/></compound>
<condition name="Preparation"><element name="Calcination" min="400" max="800" step="50" unit="°C" {shared}/>
<choice name="Method"><option name="Impregnation"/><option name="Co-precipitation"/><option name="Sol-gel"/></choice>
</condition><condition name="Reactor" stage="test"><element name="Temperature" levels="300 350 400" unit="°C"/>
</condition><covariate name="Channel"/>
<response name="Conversion" unit="%" min="0" max="100"/><response name="Rate"/>{aims}</design>"""
AIMS = {
    "formula": '<objective goal="maximize" formula="Conversion * Rate"/><limit response="Conversion" min="30"/>',
    "target": '<objective goal="target" value="40" formula="Conversion"/>',
    "front": '<objective goal="maximize" formula="Conversion"/><objective goal="minimize" formula="Rate"/>',
    "weighted": '<objective goal="maximize" formula="Conversion" weight="2"/>'
    '<objective goal="minimize" formula="Rate" weight="1"/>',
}
RECIPE = "Ni,La,Ce,K,Al2O3,Calcination,Method,Temperature"
SHEETS = [
    "id,Conversion,Rate\nG1-01,12.5,3\nG1-02,<0.1,failed\nG1-03,,\n",
    "Title\n\nID;conversion (%);Rate;Channel;note\nG1-01;12,5 %;1 234,5;3;fine\nG1-02;n.d.;2;4;\nTotal;12;;;\n",
    "id,Conversion,Rate\nG1-01,120,3\nG1-01,14,2\nG9-99,1,2\n",
    'id,Converson,Rate\nG1-01,"1,234",3\n',
    "id\tConversion\tNi\tstate\texcluded\nG1-01\t12 ± 1\t29\t\tyes\nG1-02\t\t\tfailed\t\nG1-04\t\t\twithdrawn\t\n",
    f"{RECIPE},Conversion\n10,1,0,0,89,500,impregnation,300,20\n10,1,0,0,89,500,Impregnation,300,22\n",
    f"{RECIPE},Conversion\n0.1,0.01,0,0,0.89,500,Sol gel,300,20\n0.2,0,0,0,0.8,5000,Sol-gel,300,0.2\n",
    "Ni,La,Calcination (K),Method,Conversion\n10,1,773,Sol-gel (3),20\n12,,873,Sol-gel,\n",
    f"{RECIPE},Conversion,Rate\n20,0,0,0,80,600,Sol-gel,400,55,\n20,0,0,0,80,600,Sol-gel,400,56,7\n",
    "nothing,known\n1,2\n",
]


def show(*things):
    for thing in things:
        print(thing.to_csv(float_format="%.17g") if isinstance(thing, pd.DataFrame) else thing)


@contextlib.contextmanager
def refusal_shown():
    try:
        yield
    except SoftCombiError as error:
        show(f"Refused: {error}")


def started(name, xml, seed, **more):
    Path(f"{name}.xml").write_text(xml, encoding="utf-8")
    return Campaign.create(f"{name}.softcombi", f"{name}.xml", seed=seed, **more)


def measured(campaign, recipes, rng):
    """Smooth made-up results for any design."""
    numbers = recipes[list(campaign.design.columns)].select_dtypes("number").fillna(0).to_numpy()
    results = recipes[["id"]].copy()
    for index, name in enumerate(campaign.design.response_names):
        waves = np.sin(np.log1p(np.abs(numbers)) + np.arange(numbers.shape[1]) + index).sum(axis=1)
        results[name] = 45 + 40 * np.tanh(waves / 2) + rng.normal(size=len(recipes))
    return results


def analyses(campaign):
    insight = campaign.insight()
    factor = campaign.design.factors[0].name
    for name in ("progress", "generations", "outlook", "best", "best_recipe", "elements", "pairs", "untried"):
        with refusal_shown():
            show(getattr(insight, name)())
    with refusal_shown():
        show(insight.importance(), insight.effect(factor), insight.outliers(), insight.what_if({}), insight.pareto())
    campaign.report("report.html")
    show(Path("report.html").read_text(encoding="utf-8"))


def examples():
    for name, example in EXAMPLES.items():
        for seed, strategy in enumerate(("guided", "guided", "classic")):
            campaign = Campaign.create(f"{name}{seed}.softcombi", example.design_path, seed=seed, example=name)
            for _ in range(3):
                show(campaign.propose(8 + 4 * seed, strategy=strategy))
                run_pending(campaign)
            if seed == 1:
                analyses(campaign)


def laboratories():
    for seed, (name, aims) in enumerate(AIMS.items()):
        rng = np.random.default_rng(seed)
        shared = 'shared-by="4"' if seed % 2 else ""
        campaign = started(name, LABORATORY.format(aims=aims, shared=shared), seed)
        requests = [
            {},
            {"reference": "G1-02", "shuffle": True},
            {"samples": 4, "repeat_best": True, "searcher": "sa"},
            {"strategy": "classic", "preset": "thesis"},
            {"strategy": "classic", "preset": "thesis"},
            {"exploration": 0.5},
        ]
        for request in requests:
            recipes = campaign.propose(12, **request)
            results = measured(campaign, recipes, rng).assign(Channel=np.arange(len(recipes)) % 4)
            campaign.record(results[1:-1], accept=True)
            campaign.fail(recipes["id"].iloc[0])
            show(recipes, recipes.attrs, campaign.status(), campaign.generations()[-1].settings)
        analyses(campaign)
        campaign.export("all.csv", batch_mass=2)
        show(Path("all.csv").read_text(encoding="utf-8"), campaign.log())
        Path("all.csv").unlink()


def models():
    campaign = Campaign.create("m.softcombi", EXAMPLES["isomerisation"].design_path, seed=3, example="isomerisation")
    campaign.propose(30)
    run_pending(campaign)
    for kind in KINDS:
        campaign.set_model(ModelSpec(kind=kind))
        show(campaign.model, campaign.cross_validate().table, campaign.propose(4), campaign.generations()[-1].model)
    campaign.set_model(ModelSpec())
    found = campaign.train(widths=[3, 5])
    show(found, found.ranking, found.estimate.table)
    campaign.export("m.xlsx")
    show(train("m.xlsx", ["Temperature"], ["Conversion"], widths=[4], rivals=False).ranking)
    library = Library("library")
    library.save("first", campaign)
    show(library.table(), library.predict("first", "m.xlsx"))
    other = Campaign.create("n.softcombi", EXAMPLES["isomerisation"].design_path, seed=4, example="isomerisation")
    other.propose(12)
    run_pending(other)
    trial = other.transfer(library.load("first"))
    show(trial, trial.table, other.model, other.propose(4))
    large = Campaign.create("large.softcombi", EXAMPLES["gold"].design_path, seed=5, example="gold")
    large.propose(700)
    run_pending(large)
    show(large.propose(8))


def imports():
    campaign = started("imports", LABORATORY.format(aims=AIMS["formula"], shared=""), 0)
    campaign.propose(4, out="first.xlsx")
    files = [Path("first.xlsx")]
    for number, text in enumerate(SHEETS):
        files.append(Path(f"sheet{number}.csv"))
        files[-1].write_text(text, encoding="utf-8")
    for file in files * 2:
        with refusal_shown():
            plan = campaign.preview(file)
            show(plan.summary, plan.change_frame(), plan.mapping_frame(), plan.remarks)
            show(*[(question.key, str(question), dict(question.choices)) for question in plan.questions])
            show(campaign.load(file, accept=True))
    show(campaign.experiments(), campaign.corrections())


def computed():
    def simulate(recipes):
        return {"Conversion": recipes["V"] * recipes["Mg"] / 100, "Selectivity": 10 + recipes["Mo"]}

    for method, evaluations in {"de": 2000, "ga": 2000, "sa": 2000, "guided": 18, "classic": 18}.items():
        show(optimise(EXAMPLES["odhp"].design_path, simulate, method, evaluations=evaluations).table)
    standings = rehearse("odhp", sizes=[5], experiments=15, campaigns=2, jobs=1)
    show(standings.summary, standings.curves, standings.advice)


def commands():
    shutil.copy(EXAMPLES["gold"].design_path, "gold.xml")
    for line in [
        "check gold.xml",
        "new c.softcombi --design gold.xml --seed 1",
        "propose c.softcombi --size 4 --out c.csv",
        "propose c.softcombi --size 4 --strategy classic --set alfa=2 --out d.csv",
        "status c.softcombi",
        *(f"study {name}" for name in ("preferences", "localisation", "automaton", "distribution")),
    ]:
        done = subprocess.run([sys.executable, "-m", "softcombi_gui", *line.split()], capture_output=True, text=True)
        show(line, done.returncode, *(row for row in done.stdout.splitlines() if not re.search(r"\d s\b|econds", row)))


def designs(paths):
    for seed, path in enumerate(paths):
        campaign = Campaign.create(f"design{seed}.softcombi", path, seed=seed)
        for _ in range(3):
            with refusal_shown():
                recipes = campaign.propose(12)
                show(recipes)
                campaign.record(measured(campaign, recipes, np.random.default_rng(seed)), accept=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("designs", type=Path, nargs="*", help="more designs to play")
    arguments = parser.parse_args()
    out = arguments.out.resolve()
    out.mkdir(exist_ok=True)
    paths = [path.resolve() for path in arguments.designs]
    parts = {part.__name__: part for part in (examples, laboratories, models, imports, computed, commands)}
    parts["designs"] = lambda: designs(paths)
    warnings.simplefilter("ignore")
    for name, part in parts.items():
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+", encoding="utf-8") as printed:
            with contextlib.chdir(folder), contextlib.redirect_stdout(printed):
                part()
            printed.seek(0)
            text = printed.read().replace(folder + os.sep, "")
        (out / f"{name}.txt").write_text(DATES.sub("DATE", text), encoding="utf-8")


if __name__ == "__main__":
    main()
