"""Translates the database driver's errors into a cause and a remedy for the user."""

from sqlalchemy.exc import DBAPIError

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.file_locks import is_locked
from softcombi_gui.store.location import Location

DAMAGED = ("The campaign is damaged, and has been left as it is.", "Restore it from a backup copy.")
FOREIGN = (
    "This is not a SoftCombi campaign, or it is damaged. It has been left as it is.",
    "Choose a .softcombi file.",
)
BUSY = ("Another window or program is holding the campaign, so nothing was changed.", "Try again when it has finished.")
READ_ONLY = (
    "The campaign or its folder is read-only, so nothing was changed.",
    "Ask for permission to write there, or work on a copy in a folder of your own.",
)
FULL = ("The disk is full, so nothing was changed.", "Free some space and try again.")
DISK = (
    "The disk could not be read or written, so nothing was changed.",
    "Check that it has free space and is still connected, and try again.",
)
UNREACHABLE = ("The file cannot be opened, so nothing was changed.", "Check that you may read and write in its folder.")
SILENT = ("The server gave up waiting for this computer, so nothing was changed.", "Check the network and try again.")

# By SQLite's primary result code, and by the standard SQLSTATE of a server.
BY_CODE: dict[int | str, tuple[str, str]] = {
    1: FOREIGN,
    3: READ_ONLY,
    5: BUSY,
    6: BUSY,
    8: READ_ONLY,
    10: DISK,
    11: DAMAGED,
    13: FULL,
    14: UNREACHABLE,
    26: FOREIGN,
    "25P03": SILENT,
    "53100": FULL,
    "55P03": BUSY,
}


def to_user_error(error: DBAPIError, location: Location) -> SoftCombiError:
    primary_code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
    code = primary_code or getattr(error.orig, "sqlstate", "")
    if location.path and BY_CODE.get(code) in (READ_ONLY, UNREACHABLE) and is_locked(location.path, writing=True):
        return SoftCombiError(*BUSY, str(location))
    if code in BY_CODE:
        return SoftCombiError(*BY_CODE[code], str(location))
    if location.path:
        return SoftCombiError(*DAMAGED, str(location))
    message = location.without_secrets(str(error.orig)).strip().partition("\n")[0]
    remedy = "Check the server's address, the database, your user name, password and rights, and try again."
    return SoftCombiError(f"The database server could not be used ({message}).", remedy, str(location))
