"""Writing a file whole or not at all."""

import os
from pathlib import Path
from uuid import uuid4

from softcombi_gui.errors import SoftCombiError


def replace_file(path: Path, data: bytes) -> None:
    target = path.resolve()
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except PermissionError:
        cause = "It cannot be written: it is open in another program, or the folder is read-only."
        raise SoftCombiError(cause, "Close it there, or choose another name or folder.", str(path)) from None
    except OSError as error:
        raise SoftCombiError(f"It cannot be written ({error.strerror}).", "Choose another place.", str(path)) from None
    finally:
        if draft.exists():
            draft.unlink()
