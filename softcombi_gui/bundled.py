"""Where the files that ship with the program are."""

from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).parent


def bundled(folder: Literal["resources", "docs"]) -> Path:
    """The folder: inside the package once installed, beside it in a checkout."""
    return PACKAGE / folder if (PACKAGE / folder).is_dir() else PACKAGE.parent / folder
