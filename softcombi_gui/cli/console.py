"""What all commands share: the campaign argument, plain output and the progress bar."""

import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import Job, Progress, drain

if TYPE_CHECKING:
    from pandas import DataFrame

    from softcombi_gui.campaign.api import Campaign

T = TypeVar("T")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

CampaignPath = Annotated[str, typer.Argument(metavar="CAMPAIGN", help="A .softcombi file, or a database URL.")]
CampaignName = Annotated[str | None, typer.Option("--name", help="The campaign's name on a database server.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and store nothing.")]


def open_campaign(campaign: str, name: str | None = None) -> "Campaign":
    from softcombi_gui.campaign.api import Campaign

    return Campaign.open(campaign, name)


def say(text: object = "", error: bool = False) -> None:
    """Print text as it is: a user's brackets are no markup, and a note cannot steer the terminal."""
    typer.echo(_CONTROLS.sub("?", str(text)), err=error)


def run(job: Job[T]) -> T:
    """Run a job under a progress bar, which only a terminal shows."""
    if not sys.stderr.isatty():
        return drain(job)
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TimeElapsedColumn()
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as display:
        bar = display.add_task("Working", total=None)

        def show(progress: Progress) -> None:
            # `update` cannot go back to an unknown total, and would stop the clock at the end of a stage.
            task = display.tasks[bar]
            task.description = progress.stage
            task.completed = progress.done
            task.total = progress.total or None

        return drain(job, show)


def show_table(frame: "DataFrame") -> None:
    show_rows([list(frame.columns), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()])


def show_rows(rows: list[list[Any]]) -> None:
    """Aligned columns under the first row, numbers to the right. Nothing is cut to fit the terminal."""
    columns = []
    for cells in zip(*rows, strict=True):
        texts = [_cell_text(cell) for cell in cells]
        numeric = any(type(cell) in (int, float) for cell in cells[1:])
        width = max(map(len, texts))
        columns.append([text.rjust(width) if numeric else text.ljust(width) for text in texts])
    say("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else ""
    return "" if cell is None else f"{cell:.6g}" if isinstance(cell, float) else " ".join(str(cell).split())


def pairs(items: Iterable[str] | None, option: str) -> dict[str, str]:
    """Arguments like NAME=VALUE. `option` is what an error calls them."""
    found = {}
    for item in items or ():
        name, sign, value = (part.strip() for part in item.partition("="))
        if not (name and sign):
            raise SoftCombiError(f"'{item}' is not of the form NAME=VALUE.", "Put quotes around any spaces.", option)
        if name in found:
            raise SoftCombiError(f"'{name}' is given twice.", "Keep one.", option)
        found[name] = value
    return found
