"""Commands about related work."""

from typing import TYPE_CHECKING, Annotated

import typer

from softcombi_gui.cli.console import CampaignName, CampaignPath, DryRun, open_campaign, pairs, run, say, show_table
from softcombi_gui.cli.importing import Answers, DecimalMark, HeaderRow, Worksheets, how_to_answer
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.wording import counted

if TYPE_CHECKING:
    from softcombi_gui.related.plan import RelatedPlan

Matches = Annotated[
    list[str] | None,
    typer.Option(metavar="THEIRS=OURS", help='The design\'s name for a column, or for an option: "Base:TEA=Et3N".'),
]


def learn(
    campaign: CampaignPath,
    source: Annotated[str, typer.Argument(help="Another campaign's file, or a sheet.")],
    as_: Annotated[str | None, typer.Option("--as", metavar="SOURCE", help="What to call it.")] = None,
    match: Matches = None,
    accept: Annotated[bool, typer.Option("--accept", help="Take every likely match and answer.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Take the place of a source of that name.")] = False,
    worksheet: Worksheets = None,
    header_row: HeaderRow = None,
    decimal: DecimalMark = "",
    answer: Answers = None,
    dry_run: DryRun = False,
    name: CampaignName = None,
) -> None:
    """Copy in related work, for the model to learn from. Its rows never count as results."""
    opened = open_campaign(campaign, name)
    plan = opened.preview_related(
        source,
        as_,
        match=pairs(match, "--match"),
        accept=accept,
        worksheets=worksheet or (),
        header_row=header_row,
        decimal=decimal,
        answers=pairs(answer, "--answer"),
    )
    _show(plan)
    plan.settled(how_to_answer)
    say(f"{counted(plan.rows, 'row')}. Nothing was stored." if dry_run else f"{opened.add_related(plan, replace)}.")


def _show(plan: "RelatedPlan") -> None:
    show_table(plan.match_frame())
    say()
    for line in plan.remarks:
        say(line)
    if plan.likely:
        say("--accept makes the likely matches, and --match THEIRS=OURS any other.")


def related(
    campaign: CampaignPath,
    source: Annotated[str | None, typer.Argument(help="The source to show, match or remove.")] = None,
    match: Matches = None,
    remove: Annotated[bool, typer.Option("--remove", help="Stop learning from the source.")] = False,
    name: CampaignName = None,
) -> None:
    """List the related work, and how much each source is trusted."""
    opened = open_campaign(campaign, name)
    if source is None and (match or remove):
        raise SoftCombiError("--match and --remove need a source.", "Put its name after the campaign.")
    if source is None:
        from softcombi_gui.campaign.trust import trust_texts

        table = run(opened.weighing_related())
        if table.empty:
            say("There is no related work. `softcombi learn` adds a campaign or a sheet.")
        else:
            show_table(table.assign(trust=trust_texts(table)).drop(columns=["verdict", "remarks"]))
    elif remove:
        say(f"{opened.remove_related(source)}.")
    elif match:
        say(opened.match_related(source, pairs(match, "--match")))
    else:
        plan = opened.related_source(source)
        show_table(plan.match_frame())
        say("\n".join(["", *plan.remarks]))
