"""The standard streams, which a program without a console lacks: `softcombi-window` and its workers, on Windows."""

import os
import sys


def ensure_streams() -> None:
    """Send what has nowhere to go to the null device. Libraries take the streams for granted."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8", errors="replace"))  # noqa: PTH123, SIM115
