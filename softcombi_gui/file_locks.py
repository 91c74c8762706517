"""Files that another program has open. On Windows a backup or a virus scanner locks a file for a moment as it reads."""

import ctypes
import sys
import time
from collections.abc import Callable
from pathlib import Path

RETRY_SECONDS = 1.0  # no longer, since a sheet that is open in Excel stays locked
POLL_SECONDS = 0.02
# From the Windows API.
_GENERIC_READ = 0x80000000
_GENERIC_WRITE = 0x40000000
_SHARE_ALL = 7
_OPEN_EXISTING = 3
_SHARING_VIOLATION = 32


def retry_while_locked(change: Callable[[], object]) -> None:
    """Rename or delete a file, trying again for a moment if that is denied."""
    deadline = time.monotonic() + RETRY_SECONDS
    while True:
        try:
            change()
            return
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(POLL_SECONDS)


def wait_for_release(path: Path, writing: bool, seconds: float) -> bool:
    """Wait while the file is locked. Returns whether it was released in time."""
    deadline = time.monotonic() + seconds
    while is_locked(path, writing):
        if time.monotonic() >= deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True


def is_locked(path: Path, writing: bool) -> bool:
    """Whether another program keeps this one from opening the file. Python's `open` reports that as no permission."""
    if sys.platform == "win32":
        from ctypes.wintypes import DWORD, HANDLE

        windows = ctypes.WinDLL("kernel32", use_last_error=True)
        windows.CreateFileW.restype = HANDLE
        access = DWORD(_GENERIC_READ | (_GENERIC_WRITE if writing else 0))
        handle = windows.CreateFileW(str(path), access, _SHARE_ALL, None, _OPEN_EXISTING, 0, None)
        if handle == HANDLE(-1).value:
            return ctypes.get_last_error() == _SHARING_VIOLATION
        windows.CloseHandle(HANDLE(handle))
    return False
