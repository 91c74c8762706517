"""Commands about designs: check one, get a campaign's back, revise it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from softcombi_gui.cli.console import CampaignName, CampaignPath, DryRun, open_campaign, pairs, run, say, show_rows
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.file_names import check_new_name
from softcombi_gui.rehearsal.examples import EXAMPLES, design_file
from softcombi_gui.wording import counted, listed

if TYPE_CHECKING:
    from softcombi_gui.design.tree import Design

DESIGN_HELP = f"A design file, or an example: {', '.join(EXAMPLES)}."


def check(design: Annotated[str, typer.Argument(help=DESIGN_HELP)]) -> None:
    """Validate a design, and describe its space."""
    from softcombi_gui.design.files import read_design
    from softcombi_gui.design.reactor import ROLE_WORDS, role_of
    from softcombi_gui.design.space import compile_design
    from softcombi_gui.design.survey import reach, size

    tree = read_design(design_file(design)[0])
    space = compile_design(tree)
    say(f"{design} is a valid design: {counted(len(tree.factors), 'factor')}, {counted(len(tree.rules), 'rule')}.")
    say(f"It allows {size(space)}.\n")
    ranges = run(reach(space))
    rows: list[list[Any]] = [["Factor", "In", "Can be", "Remarks"]]
    for factor, record, least in zip(tree.factors, space.factors, space.low, strict=True):
        top = tree.tops[factor.name]
        # 0 may be in an element's own range, and yet out of its reach.
        optional = record["selectable"] or (record["optional"] and (ranges.get(factor.name) or [least])[0] <= least)
        remarks = {
            "may be absent": optional,
            "balance": getattr(factor, "balance", False),
            f"shared by {factor.shared_by}": factor.shared_by,
            ROLE_WORDS[role_of(tree, factor)]: role_of(tree, factor),
            "set at the test": top.stage == "test",
        }
        values = _values(tree, factor, ranges.get(factor.name))
        rows.append([factor.name, top.name, values, ", ".join(text for text, holds in remarks.items() if holds)])
    show_rows(rows)
    say()
    for line in _aims(tree):
        say(line)


def design(
    campaign: CampaignPath,
    out: Annotated[Path | None, typer.Option(help="A new .xml file; without it, the design is printed.")] = None,
    name: CampaignName = None,
) -> None:
    """Write out a campaign's design, to edit it for revise."""
    from softcombi_gui.design.xml import to_xml

    data = to_xml(open_campaign(campaign, name).design).encode()
    if out is None:
        typer.echo(data, nl=False)  # as bytes, so that a redirected file is the UTF-8 that it claims to be
        return
    check_new_name(out)
    try:
        with out.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise SoftCombiError(f"It cannot be written ({error.strerror}).", "Choose another name.", str(out)) from None
    say(f"Wrote {out}.")


def revise(
    campaign: CampaignPath,
    design: Annotated[Path, typer.Option(help="The new design file.")],
    rename: Annotated[
        list[str] | None, typer.Option(metavar="OLD=NEW", help="A new name. For an option, CHOICE:OLD=NEW.")
    ] = None,
    value: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="What a new condition was so far, or none.")
    ] = None,
    convert: Annotated[
        list[str] | None, typer.Option(metavar="NAME=FORMULA", help='For a new unit, such as "T=x + 273.15".')
    ] = None,
    dry_run: DryRun = False,
    name: CampaignName = None,
) -> None:
    """Change the design and keep the data."""
    answers = pairs(rename, "--rename"), pairs(value, "--value"), pairs(convert, "--convert")
    opened = open_campaign(campaign, name)
    revision = opened.plan_revision(design, *answers) if dry_run else opened.revise(design, *answers)
    for line in revision.remarks:
        say(line)
    revision.require_answers(str(design))
    if revision.action is None:
        say("The campaign has this design already.")
    else:
        say("Nothing was stored." if dry_run else "Revised the design. All the data is kept.")


def _values(design: "Design", factor: Any, ends: tuple[float, float] | None) -> str:
    from softcombi_gui.design.grid import grid_of
    from softcombi_gui.design.notation import number_text

    if factor.tag == "choice":
        return ", ".join(factor.option_names) if len(factor.options) <= 6 else counted(len(factor.options), "option")
    if ends is None:
        return "never present: the other bounds and rules leave no room"
    grid = grid_of(factor, design.tops[factor.name])
    unit = design.unit_of(factor.name)
    span = f"{' to '.join(map(number_text, dict.fromkeys(ends)))} {unit}".strip()
    if grid.step and ends[0] < ends[1]:
        return f"{span}, in steps of {grid.step:f}"
    return f"{span}, {counted(len(factor.levels), 'level')}" if factor.levels else span


def _aims(design: "Design") -> list[str]:
    lines = [f"Measured: {listed(design.response_names, 20)}"]
    if design.covariates:
        lines.append(f"Also recorded: {listed([covariate.name for covariate in design.covariates], 20)}")
    if design.priced_compounds:
        free = [one.name for compound in design.priced_compounds for one in compound.elements if not one.is_priced]
        lines.append(f"Cost: that of a gram, from the prices{f'. Counted as free: {listed(free, 20)}' if free else ''}")
    for aim in design.objectives:
        goal = aim.goal if aim.value is None else f"get close to {aim.value:f} in"
        lines.append(f"Objective: {goal} {aim.formula}{f', with weight {aim.weight:f}' if aim.weight else ''}")
    if not design.objectives:
        lines.append("There is no objective, so the campaign maps its responses.")
    if design.seeks_front:
        lines.append("The objectives have no weights, so the campaign looks for their Pareto front.")
    for limit in design.limits:
        ends = {"at least": limit.end_text("min"), "at most": limit.end_text("max")}
        bounds = [f"{words} {end}" for words, end in ends.items() if end]
        lines.append(f"Limit: {limit.response} {listed(bounds)}")
    return lines
