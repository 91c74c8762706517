"""Names that a file cannot have on Windows, which is the strictest of the systems."""

import re
import sys
from pathlib import Path

from softcombi_gui.errors import SoftCombiError

ON_WINDOWS = sys.platform == "win32"
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)


def portable_name(text: str) -> str:
    """The nearest name that every system takes, and that none hides."""
    return _DEVICE.sub(r"\1-", _FORBIDDEN.sub("-", text).strip(". "))


def check_new_name(path: Path) -> None:
    """Refuse what Windows would not always refuse: "Pt:Sn.csv" is a hidden part of the file "Pt", and "aux" a port."""
    if ON_WINDOWS and (_FORBIDDEN.search(path.name) or _DEVICE.match(path.name)):
        remedy = 'Choose one with none of < > : " | ? *, and not that of a device, such as CON or AUX.'
        raise SoftCombiError("Windows does not allow this name for a file.", remedy, str(path))
