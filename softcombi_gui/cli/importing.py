"""The `import` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from softcombi_gui.cli.console import CampaignName, CampaignPath, DryRun, open_campaign, pairs, say, show_table

if TYPE_CHECKING:
    from softcombi_gui.sheets.importing.plan import ImportPlan
    from softcombi_gui.sheets.importing.questions import Question

SHOWN = 20  # corrections that a real import lists

Worksheets = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Read only this worksheet. May be repeated.")
]
HeaderRow = Annotated[int | None, typer.Option(min=1, metavar="N", help="The row that has the headers.")]
DecimalMark = Annotated[str, typer.Option(metavar=".|,", help="The decimal mark, for numbers such as 1,234.")]
Answers = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=ANSWER", help="Answer a question, as in C5=2.03, C5=keep, C5=blank or C5=skip."),
]


def import_sheet(
    campaign: CampaignPath,
    sheet: Annotated[Path, typer.Argument(help="An .xlsx, .xls, .ods, .csv, .tsv or .txt file.")],
    dry_run: DryRun = False,
    worksheet: Worksheets = None,
    header_row: HeaderRow = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADER=NAME", help="Read a column, by header or letter, as this name of the design."),
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="HEADER", help="Do not read this column.")] = None,
    add: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADER=ROLE", help="Add a column to the design, as a factor, response or covariate."),
    ] = None,
    decimal: DecimalMark = "",
    value: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="The value of a factor that has no column.")
    ] = None,
    answer: Answers = None,
    accept: Annotated[bool, typer.Option("--accept", help="Take every questioned number as it is written.")] = False,
    name: CampaignName = None,
) -> None:
    """Load results or earlier data from a sheet: all of it, or nothing."""
    from softcombi_gui.campaign.importing import plan_import
    from softcombi_gui.sheets.importing.options import ImportOptions

    columns = pairs(column, "--column") | dict.fromkeys(ignore or (), "")
    values = pairs(value, "--value")
    answers = pairs(answer, "--answer")
    options = ImportOptions(
        worksheets=worksheet or (),
        header_row=header_row,
        columns=columns,
        add=pairs(add, "--add"),
        decimal=decimal,
        values=values,
        answers=answers,
        accept=accept,
    )
    opened = open_campaign(campaign, name)
    plan = plan_import(opened.snapshot(), sheet, options)
    if dry_run:
        _preview(plan)
    changes = plan.settled(how_to_answer)
    if dry_run:
        say(f"{plan.summary}. Nothing was stored.")
        return
    say(f"{opened.apply(changes)}.")
    corrections = plan.change_frame(only_corrections=True)
    if len(corrections):
        show_table(corrections.head(SHOWN))
        say("`softcombi undo` takes the whole import back.")
    for remark in plan.remarks:
        say(remark)


def _preview(plan: "ImportPlan") -> None:
    for table in (plan.mapping_frame(), plan.change_frame()):
        if len(table):
            show_table(table)
            say()
    for remark in plan.remarks:
        say(remark)


def how_to_answer(question: "Question") -> str:
    """How a question is answered on the command line."""
    key = question.key
    answers = [*list(question.choices)[:4], *([question.typed] if question.typed else [])]
    if not answers:
        return "Use --column HEADER=NAME, --header-row or --worksheet."
    if key == "decimal":
        return "Use --decimal . or --decimal ,"
    if key.startswith("value "):
        return f'Use --column "HEADER={key[6:]}" or --value "{key[6:]}=VALUE".'
    hint = f'Use --answer "{key}=…" with one of: {", ".join(answers)}'
    hint += "; or --accept." if question.is_doubt else "."
    return f"{hint} The likely answer is {question.suggested}." if question.suggested else hint
