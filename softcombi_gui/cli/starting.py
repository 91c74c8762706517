"""The `new` command: a campaign from a design, or from a sheet."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from softcombi_gui.cli.console import CampaignName, CampaignPath, DryRun, pairs, say, show_table
from softcombi_gui.cli.designs import DESIGN_HELP
from softcombi_gui.cli.importing import Answers, DecimalMark, HeaderRow, Worksheets, how_to_answer
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.numerals import parse_numbers
from softcombi_gui.rehearsal.examples import design_file

if TYPE_CHECKING:
    from softcombi_gui.campaign.from_sheet import CampaignSuggestion
    from softcombi_gui.sheets.importing.questions import Question

_ROLES = "factor, response, covariate, note, ignored, time, margin or smiles"


def new(
    campaign: CampaignPath,
    design: Annotated[str | None, typer.Option(help=DESIGN_HELP)] = None,
    from_sheet: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="In place of a design: a sheet of results, which suggests one.")
    ] = None,
    maximize: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="The result to maximise.")] = None,
    minimize: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="The result to minimise.")] = None,
    role: Annotated[list[str] | None, typer.Option(metavar="COLUMN=ROLE", help=f"Correct a role: {_ROLES}.")] = None,
    range_: Annotated[
        list[str] | None,
        typer.Option("--range", metavar="NAME=MIN MAX [STEP]", help='Correct a range, as in "T=300 500 10".'),
    ] = None,
    worksheet: Worksheets = None,
    header_row: HeaderRow = None,
    decimal: DecimalMark = "",
    answer: Answers = None,
    accept: Annotated[bool, typer.Option("--accept", help="Take the suggested aim and every likely answer.")] = False,
    dry_run: DryRun = False,
    seed: Annotated[int | None, typer.Option(help="The same seed and results give the same proposals.")] = None,
    name: CampaignName = None,
) -> None:
    """Start a campaign, from a design or from a sheet of results."""
    from softcombi_gui.campaign.api import Campaign

    options = {
        "maximize": maximize or (),
        "minimize": minimize or (),
        "roles": pairs(role, "--role"),
        "ranges": {label: parse_numbers(text) for label, text in pairs(range_, "--range").items()},
        "worksheets": worksheet or (),
        "header_row": header_row,
        "decimal": decimal,
        "answers": pairs(answer, "--answer"),
        "accept": accept,
    }
    if design is not None and from_sheet is None:
        if dry_run or any(options.values()):
            raise SoftCombiError("With --design, only --seed and --name apply.", "The others are for --from-sheet.")
        path, example = design_file(design)
        made = Campaign.create(campaign, path, seed, example, name)
        say(f"Started '{made.name}' in {made.location}, with seed {made.seed}.")
        say("Next: propose a generation, or import earlier data first.")
        return
    if from_sheet is None or design is not None:
        raise SoftCombiError("A campaign starts from a design or from a sheet.", "Give --design or --from-sheet.")
    found = Campaign.suggest(from_sheet, **options)
    _show(found)
    if found.design and not (maximize or minimize or accept or dry_run):
        aim = found.design.objectives[0]
        raise SoftCombiError("The campaign needs an aim.", f'Give one, such as --{aim.goal} "{aim.parsed.bare_name}".')
    tree, changes = found.settled(_how_to_answer)
    assert found.plan
    if dry_run:
        say(f"{found.plan.summary}. Nothing was stored.")
        return
    made = Campaign.create_with(campaign, tree, changes, seed, name)
    say(f"Started '{made.name}' in {made.location}, with seed {made.seed} and {found.plan.summary}.")
    say("Next: propose a generation. `softcombi design` and `softcombi revise` change the design.")


def _show(found: "CampaignSuggestion") -> None:
    show_table(found.column_frame())
    say()
    for aim in found.design.objectives if found.design else ():
        say(f"Objective: {aim.goal} {aim.parsed.bare_name}")
    for question in found.assumed:
        say(f"{question} Assumed: {question.key}={question.suggested}")
    for line in found.remarks:
        say(line)


def _how_to_answer(question: "Question") -> str:
    """Here `--accept` gives the likely answer, where in an import it takes a cell as written."""
    hint = how_to_answer(question).replace("; or --accept.", ".")
    return f"{hint} --accept takes it." if question.suggested else hint
