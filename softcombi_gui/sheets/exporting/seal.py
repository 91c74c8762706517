"""A checksum on the last line of a worksheet, which tells later whether anything was typed into it."""

import zlib
from collections.abc import Iterable
from typing import Any


def seal(cells: Iterable[Any]) -> str:
    """For these cells in any order. Numbers count to the digits that every spreadsheet program keeps."""
    texts = sorted(cell.strip() if isinstance(cell, str) else _digits(cell) for cell in cells if cell != "")
    return f"Checksum {zlib.crc32(repr(texts).encode()):08X}"


def is_sealed(rows: list[list[Any]]) -> bool:
    cells = [cell for row in rows for cell in row if cell != ""]
    return bool(cells) and cells[-1] == seal(cells[:-1])


def _digits(cell: Any) -> str:
    return f"{cell:.7g}" if isinstance(cell, int | float) else str(cell)
