"""The commands, and how they end. Each imports its heavy libraries itself, so that `--help` is quick."""

import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from softcombi_gui import __version__
from softcombi_gui.cli import designs, experiments, progress, proposals
from softcombi_gui.cli.console import say
from softcombi_gui.errors import SoftCombiError

# In the order of --help, under its headings.
COMMANDS: dict[str, dict[str, Callable[..., None]]] = {
    "Run a campaign": {
        "check": designs.check,
        "new": designs.new,
        "propose": proposals.propose,
        "status": progress.status,
        "export": proposals.export,
    },
    "Change experiments": {
        "record": experiments.record,
        "add": experiments.add,
        "replicate": experiments.replicate,
        "withdraw": experiments.withdraw,
        "fail": experiments.fail,
        "restore": experiments.restore,
        "exclude": experiments.exclude,
        "include": experiments.include,
        "note": experiments.note,
    },
    "Change your mind": {
        "design": designs.design,
        "revise": designs.revise,
        "settings": proposals.settings,
        "undo": progress.undo,
        "redo": progress.redo,
        "log": progress.log,
    },
    "Learn and explore": {},
}


def is_for_window(arguments: Sequence[str]) -> bool:
    """With no argument, or with just a campaign, the window opens."""
    if len(arguments) != 1:
        return not arguments
    word = arguments[0]
    is_command = word.startswith("-") or any(word in commands for commands in COMMANDS.values())
    return not is_command and (word.lower().endswith(".softcombi") or "://" in word or Path(word).is_file())


def run_command(arguments: Sequence[str]) -> int:
    """Returns the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # an old Windows console has no γ
    app = typer.Typer(
        callback=_softcombi,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for heading, commands in COMMANDS.items():
        for name, command in commands.items():
            app.command(name, rich_help_panel=heading)(command)
    try:
        app(list(arguments), prog_name="softcombi")
    except SoftCombiError as error:
        say(error, error=True)
        return 1
    except SystemExit as end:
        return int(end.code or 0)
    return 0


def _show_version(asked: bool) -> None:
    if asked:
        say(f"softcombi {__version__}")
        raise typer.Exit


def _softcombi(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Design catalysis experiments, a generation at a time.

    With no command, or with only a campaign, it opens the window.
    """
