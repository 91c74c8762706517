"""A minimal PNG encoder, so that a report needs no imaging library."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BIT_DEPTH = 8
_COLOUR_TYPE_RGBA = 6


def encode_png(pixels: NDArray[np.uint8]) -> bytes:
    """`pixels` is (rows from the top down, columns, RGBA)."""
    height, width, _ = pixels.shape
    header = struct.pack(">IIBBBBB", width, height, _BIT_DEPTH, _COLOUR_TYPE_RGBA, 0, 0, 0)
    scanlines = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # each starts with its filter type: 0, for none
    data = zlib.compress(scanlines.tobytes())
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", data) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
