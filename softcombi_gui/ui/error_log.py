"""The log of unexpected errors. It needs no Qt, so that it can say why Qt did not load."""

import logging
import platform
import traceback
from contextlib import closing, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs

from softcombi_gui import __version__
from softcombi_gui.errors import without_passwords


def data_folder() -> Path:
    return platformdirs.user_data_path("softcombi", appauthor=False)


def log_path() -> Path:
    return data_folder() / "softcombi.log"


def log_error(error: BaseException) -> str:
    """Log the versions and the traceback, and return them."""
    system = f"SoftCombi {__version__}, Python {platform.python_version()}, {platform.platform()}"
    details = without_passwords("".join([system, "\n", *traceback.format_exception(error)]))
    # With nowhere to write, the dialog still has the details.
    with suppress(OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        # Open for no longer than this: Windows cannot rotate a log that another window has open.
        with closing(
            RotatingFileHandler(log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8", errors="replace")
        ) as file:
            file.setFormatter(logging.Formatter("%(asctime)s ERROR %(message)s"))
            file.handle(logging.makeLogRecord({"msg": details}))
    return details
