"""Atomic writes: the data goes to a temporary file, which is then renamed over the target."""

import os
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.file_locks import retry_while_locked
from softcombi_gui.file_names import check_new_name

ELSEWHERE = "Choose another name, or delete the file if it is not needed."


def replace_file(path: Path, data: bytes) -> None:
    """Write the file whole, or leave what was there."""
    check_new_name(path)
    target = path.resolve()
    temporary = target.with_name(f".{uuid4().hex}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        retry_while_locked(lambda: temporary.replace(target))
    except PermissionError:
        cause = "It cannot be written: it is open in another program, or the folder is read-only."
        raise SoftCombiError(cause, "Close it there, or choose another name or folder.", str(path)) from None
    except OSError as error:
        raise SoftCombiError(f"It cannot be written ({error.strerror}).", "Choose another place.", str(path)) from None
    finally:
        with suppress(OSError):
            if temporary.exists():
                retry_while_locked(temporary.unlink)
