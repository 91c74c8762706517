"""The features: each one's inputs, and how it is used in Python, on the command line and in the window.

A size names first what is multiplied.
"""

from benchmarks.features import clicks, inputs
from benchmarks.features.inputs import CAMPAIGN, SHEET, SIZE
from benchmarks.features.timing import Feature
from softcombi_gui import Campaign, rehearse

RESULTS = "192 results"


def features(scale: int) -> list[Feature]:
    return [*_proposals(scale), *_sheets(), *_bench(), *_prior_knowledge(), *_designs(scale), *_insight(), *_long()]


def _proposal(name, size, given, count=SIZE, options="", **settings) -> Feature:
    return Feature(
        name,
        size,
        given,
        lambda campaign: campaign.propose(count, **settings),
        f"propose --size {count} {options}",
        clicks.proposing(count, **settings),
    )


def _proposals(scale: int) -> list[Feature]:
    return [
        _proposal("First generation", "24 recipes", inputs.empty, SIZE * scale),
        _proposal("First generation under a tight rule", "100 recipes, 100 factors", inputs.tight_rule, 100 * scale),
        _proposal("Generation of 24", RESULTS, inputs.results),
        _proposal("Generation, by its size", "24 recipes", inputs.usual_results, SIZE * scale),
        _proposal("Generation of 96", RESULTS, inputs.results, 96),
        _proposal("Front of three, with cost", RESULTS, inputs.front),
    ]


def _from_sheet(name, size, given) -> Feature:
    return Feature(
        name,
        size,
        given,
        lambda _: Campaign.from_sheet(CAMPAIGN, SHEET, accept=True),
        f"new --from-sheet {SHEET} --accept",
        clicks.from_sheet,
    )


def _sheets() -> list[Feature]:
    return [
        _from_sheet("Campaign from slots, grades and SMILES", "200 rows", inputs.slot_sheet),
        _from_sheet("Campaign from a wide sheet", "500 rows, 90 columns", inputs.wide_sheet),
        _from_sheet("Campaign from curves", "50 curves of 10 points", inputs.curve_sheet),
        Feature("Showing curves", "50 curves", inputs.curves, Campaign.curves, "curves", clicks.curves),
        Feature(
            "Loading results",
            "24 rows",
            inputs.in_the_lab,
            lambda campaign: campaign.load(SHEET),
            f"import {SHEET}",
            clicks.loading,
        ),
        Feature(
            "Loading earlier data, with doubts",
            "200 rows",
            inputs.earlier_data,
            lambda campaign: campaign.load(SHEET, answers={"K2+": "blank"}),
            f"import {SHEET} --answer K2+=blank",
            clicks.loading,
        ),
    ]


def _reworking(name, rework, options, button) -> Feature:
    """In Python and on the command line, the draft is made first."""
    return Feature(
        name,
        RESULTS,
        inputs.results,
        lambda campaign: rework(campaign, campaign.draft(SIZE)),
        f"propose --size {SIZE} {options}",
        clicks.reworking(button),
    )


def _bench() -> list[Feature]:
    steering = {"hold": {"Calcination": 350, "Zr": 0}, "near": "best", "near_count": 4}
    steered = "--hold Calcination=350 --hold Zr=0 --near best --near-count 4"
    stock = {"stock": {"Cu": 3}, "batch_mass": 2}
    return [
        _proposal("Holds and nearness", RESULTS, inputs.results, SIZE, steered, **steering),
        _proposal("A capped stock", RESULTS, inputs.results, SIZE, "--stock Cu=3 --batch-mass 2", **stock),
        _reworking("Replacing a row", lambda on, draft: on.rework(draft, "G10-03"), "--reject G10-03", "Replace"),
        _reworking(
            "Editing a row",
            lambda on, draft: on.rework(draft, edit={"G10-03": {"Cu": 7}}),
            "--edit G10-03:Cu=7",
            "Edit…",
        ),
        _reworking("Proposing again", Campaign.propose_again, "--again 1", "Propose again"),
        Feature(
            "Choosing from a list",
            "5,000 rows",
            inputs.listed,
            lambda campaign: campaign.propose(SIZE, candidates="list.csv"),
            f"propose --size {SIZE} --candidates list.csv",
            clicks.from_a_list,
        ),
        _proposal("A rule by formula", RESULTS, inputs.formula_rule),
        _proposal("A reactor load of 48", RESULTS, inputs.reactor, 48),
        Feature(
            "Preparation worksheet",
            "24 samples",
            inputs.in_the_lab,
            lambda campaign: campaign.export("out.xlsx", batch_mass=2, pending=True),
            "export --out out.xlsx --pending --batch-mass 2",
            clicks.exporting("out.xlsx"),
        ),
        Feature(
            "Dispensing list",
            "24 samples",
            inputs.in_the_lab,
            lambda campaign: campaign.export_dispensing("out.csv", 2, pending=True),
            "export --out out.csv --pending --batch-mass 2 --dispensing",
            clicks.exporting("out.csv", dispensing=True),
        ),
    ]


def _prior_knowledge() -> list[Feature]:
    return [
        Feature(
            "Adding related work",
            "300 rows",
            inputs.related_sheet,
            lambda campaign: campaign.learn_from(SHEET),
            f"learn {SHEET}",
            clicks.learning,
        ),
        Feature("Trust in related work", "300 rows", inputs.related, Campaign.related, "related", clicks.trust),
        _proposal("Generation with related work", "300 rows", inputs.related),
        _proposal("Molecules and hunches", "30 ligands", inputs.molecules),
        _proposal("3 of 50 additives", "30 results", inputs.additives),
    ]


def _optimal(name, size, given, count, terms, criterion="D") -> Feature:
    options = f"--strategy optimal --terms {terms} --set criterion={criterion}"
    return _proposal(name, size, given, count, options, strategy="optimal", terms=terms, criterion=criterion)


def _designs(scale: int) -> list[Feature]:
    return [
        _optimal("Optimal screening", "7 factors in 8 runs", inputs.screening, 8 * scale, "main"),
        _optimal("Optimal quadratic, I", "60 runs", inputs.empty, 60 * scale, "quadratic", "I"),
        _optimal("Optimal with a shared value", "24 runs", inputs.shared_value, SIZE * scale, "main"),
        _proposal("Mapping 24", RESULTS, inputs.no_objective),
        _proposal("Mapping 96", RESULTS, inputs.no_objective, 96),
    ]


def _view(name, topic, table, command=None, given=inputs.results) -> Feature:
    return Feature(name, RESULTS, given, lambda campaign: table(campaign.insight()), command, clicks.looking(topic))


def _for_a_paper(name, python, command, *buttons, file=None) -> Feature:
    return Feature(name, RESULTS, inputs.results, python, command, clicks.pressing("Paper", *buttons, file=file))


def _figure(name, file) -> Feature:
    return _for_a_paper(
        name,
        lambda campaign: campaign.save_figure(campaign.insight().plot("Conversion", "Selectivity"), file),
        f"figure --x Conversion --y Selectivity --out {file}",
        "Export figure…",
        "Save…",
        file=file,
    )


def _insight() -> list[Feature]:
    return [
        Feature("Status, with wild values", RESULTS, inputs.results, Campaign.status, "status", clicks.opening),
        _view("Progress and advice", "Progress", lambda insight: (insight.progress(), insight.outlook())),
        _view("Best", "Best", lambda insight: (insight.best(), insight.best_recipe())),
        _view("Elements", "Elements", lambda insight: (insight.elements(), insight.pairs(), insight.untried())),
        _view("What matters", "What matters", lambda insight: insight.importance()),
        _view("Maps", "Maps", lambda insight: (insight.ternary("Cu", "ZnO", "Al2O3"), insight.contour("Cu", "Zr"))),
        _view("What if", "What if", lambda insight: insight.what_if({"Cu": 7})),
        _view("Trade-offs", "Trade-offs", lambda insight: insight.pareto(), given=inputs.front),
        _view("Outliers", "Outliers", lambda insight: insight.outliers(), "outliers"),
        _view("Why these recipes", "Why", lambda insight: insight.reasons()),
        _view("ANOVA", "ANOVA", lambda insight: insight.anova(), "anova"),
        _view("ANOVA of a split plot", "ANOVA", lambda insight: insight.anova(), "anova", inputs.reactor),
        _view("Safe window", "Safe window", lambda insight: insight.operating_window("Cu", "ZnO"), "robust"),
        Feature(
            "Confirmation runs",
            RESULTS,
            inputs.results,
            Campaign.confirm,
            "robust --confirm 3",
            clicks.confirming,
        ),
        _view("Table of catalysts", "Paper", lambda insight: insight.catalysts(), "catalysts"),
        _for_a_paper("Methods paragraph", Campaign.methods, "methods", "Copy methods"),
        _figure("Figure as PDF", "out.pdf"),
        _figure("Figure at 600 dpi", "out.tif"),
        Feature(
            "Figure from the report",
            RESULTS,
            inputs.results,
            lambda campaign: campaign.save_figure("The leaders", "out.pdf"),
            "figure --plot 'The leaders' --out out.pdf",
            None,
        ),
    ]


def _report(name, size, given) -> Feature:
    steps = clicks.pressing("Why", "Save report…", file="out.html")
    return Feature(name, size, given, lambda campaign: campaign.report("out.html"), "report --out out.html", steps)


def _long() -> list[Feature]:
    return [
        _report("Report", RESULTS, inputs.results),
        _report("Report on a front", "2 objectives", inputs.many_objectives),
        Feature(
            "Model search",
            "30 results",
            inputs.few_results,
            lambda campaign: campaign.train(use=True),
            "train --use",
            clicks.searching,
        ),
        Feature(
            "Rehearsal of two campaigns",
            RESULTS,
            inputs.results,
            lambda campaign: rehearse(campaign, sizes=12, campaigns=2),
            "rehearse --size 12 --campaigns 2",
            clicks.rehearsing,
        ),
    ]
