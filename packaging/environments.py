"""Python environments that hold SoftCombi, for the scripts in this folder."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def program(environment: Path, name: str) -> Path:
    return environment / "Scripts" / f"{name}.exe" if os.name == "nt" else environment / "bin" / name


def succeeds(*command: object) -> bool:
    try:
        return subprocess.run(list(map(str, command)), capture_output=True).returncode == 0
    except OSError:
        return False


def run(*command: object, otherwise: str = "") -> None:
    """Run a command in full view, and stop the script if it fails."""
    words = list(map(str, command))
    if subprocess.run(words).returncode:
        sys.exit(otherwise or f"This failed: {' '.join(words)}")


def create(environment: Path, python: object = sys.executable) -> Path:
    """The Python of an environment that has pip. One that works is kept as it is."""
    inner = program(environment, "python")
    if not succeeds(inner, "-m", "pip", "--version"):
        # Its links are dead if the Python that made it has gone.
        clear = [] if succeeds(inner, "--version") else ["--clear"]
        remedy = f"Could not make {environment}. Copy SoftCombi to a folder that you may write to, and try again."
        run(python, "-m", "venv", *clear, environment, otherwise=remedy)
    return inner


def install(python: Path, *what: object) -> None:
    remedy = "The installation failed, as the lines above explain. Check the internet connection, and try again."
    # An older release of a library with a ready-made package is better than a newer one that needs a compiler.
    run(python, "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary", *what, otherwise=remedy)
