"""The commands, and how they end. Each imports its heavy libraries itself, so that `--help` is quick."""

import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from softcombi_gui import __version__
from softcombi_gui.cli import (
    anova,
    designs,
    experiments,
    importing,
    library,
    paper,
    proposals,
    rehearse,
    related,
    report,
    starting,
    status,
    study,
    train,
)
from softcombi_gui.cli.console import say
from softcombi_gui.errors import SoftCombiError, without_passwords

# In the order of --help, under its headings.
COMMANDS: dict[str, dict[str, Callable[..., None]]] = {
    "Run a campaign": {
        "check": designs.check,
        "new": starting.new,
        "propose": proposals.propose,
        "import": importing.import_sheet,
        "status": status.status,
        "export": proposals.export,
    },
    "Change experiments": {
        "record": experiments.record,
        "add": experiments.add,
        "replicate": experiments.replicate,
        "withdraw": experiments.withdraw,
        "fail": experiments.fail,
        "restore": experiments.restore,
        "outliers": experiments.outliers,
        "exclude": experiments.exclude,
        "include": experiments.include,
        "note": experiments.note,
    },
    "Change your mind": {
        "design": designs.design,
        "revise": designs.revise,
        "settings": proposals.settings,
        "undo": status.undo,
        "redo": status.redo,
        "log": status.log,
    },
    "Models": {
        "learn": related.learn,
        "related": related.related,
        "train": train.train,
        "model": train.model,
        "library": library.library,
        "save-model": library.save_model,
        "transfer": library.transfer,
        "predict": library.predict,
    },
    "Learn and explore": {
        "report": report.report,
        "anova": anova.anova,
        "curves": status.curves,
        "rehearse": rehearse.rehearse,
        "study": study.study,
    },
    "Confirm and publish": {
        "robust": paper.robust,
        "figure": paper.figure,
        "catalysts": paper.catalysts,
        "methods": paper.methods,
    },
}


def for_window(arguments: Sequence[str]) -> tuple[str | None, str | None] | None:
    """The campaign and the name to open the window on, or None if the arguments are a command."""
    match arguments:
        case []:
            return None, None
        case [word, *_] if word.startswith("-") or any(word in commands for commands in COMMANDS.values()):
            return None
        case [url, "--name", name]:
            return url, name
        case [url, option] if option.startswith("--name="):
            return url, option.removeprefix("--name=")
        case [word] if word.lower().endswith(".softcombi") or "://" in word or Path(word).is_file():
            return word, None
    return None


def run_command(arguments: Sequence[str]) -> int:
    """Returns the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected on Windows, it would be in a code page that has no γ or subscripts.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    app = typer.Typer(
        callback=_softcombi,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    asked = _command_in(arguments).strip()
    for heading, commands in COMMANDS.items():
        for name, command in commands.items():
            if asked in ("", name):  # typer is slow to read them all
                app.command(name, rich_help_panel=heading)(command)
    try:
        return int(app(list(arguments), prog_name="softcombi", standalone_mode=False) or 0)
    except SoftCombiError as error:
        message = str(error)
        code = 1
        if not error.place and len(arguments) > 1 and Path(arguments[1]).is_file():
            message = f"{arguments[1]}: {message}"
    except typer.TyperException as error:
        message = f"{error.format_message()} See softcombi {_command_in(arguments)}--help."
        code = error.exit_code
    # A URL in the wrong place is quoted in the complaint.
    say(without_passwords(message), error=True)
    return code


def _command_in(arguments: Sequence[str]) -> str:
    return next((f"{word} " for word in arguments[:1] for commands in COMMANDS.values() if word in commands), "")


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
