"""Units as people write them in headers and cells."""

import re
import unicodedata

_SPELLINGS = {"celsius": "c", "oc": "c", "hr": "h", "hrs": "h", "hours": "h", "mins": "min", "minutes": "min"}
_COMMON = re.compile(
    r"[(\[].*[)\]]|.*[%°].*|(?:[kmµμn]?(?:g|l|mol|v|a|pa|bar|s|m)|k|c|h|min|atm|ppm|eq|rpm|sccm|a\.u\.)(?:[/ ].+)?",
    re.IGNORECASE,
)
_SPLITS = [
    re.compile(pattern)
    for pattern in (r"(.+?)\s*\(((?:[^()]|\([^()]*\))*)\)", r"(.+?)\s*\[([^\[\]]*)\]", r"(.+?)(?: /|,| in )\s*(.+)")
]


def plain_unit(unit: str) -> str:
    """One spelling for "°C", "deg C" and "ºC", or for "mL/min" and "ml min⁻¹"."""
    text = unicodedata.normalize("NFKC", unit).casefold().replace("−", "-").replace("percent", "%")
    text = re.sub(r"[\s·*.]+([^\W\d]+)\^?-1", r"/\1", text)
    text = re.sub(r"degrees?|deg|[\s°˚.()\[\]^_–—-]", "", text).replace("μ", "u")
    return "".join(sorted(text.partition("%"))) if "%" in text else _SPELLINGS.get(text, text)


def units_agree(one: str, other: str) -> bool:
    """Whether nothing says that they differ. A bare % agrees with wt% and with mol%."""
    one = plain_unit(one)
    other = plain_unit(other)
    return not one or not other or one == other or ("%" in (one, other) and "%" in one and "%" in other)


def looks_like_unit(text: str) -> bool:
    return bool(_COMMON.fullmatch(text))


def name_and_unit(header: str) -> list[tuple[str, str]]:
    """The ways to read a header as a name and a unit: "T (°C)", "T [°C]", "T / °C", "T, °C" or "T °C"."""
    header = header.replace("©", "(C)")  # as it was typed, before Excel corrected it
    ways = [(match[1], match[2]) for pattern in _SPLITS if (match := pattern.fullmatch(header))]
    # With nothing to set it off, only a likely unit counts: "CH4/O2" is not CH4 in units of O2.
    for gap in re.finditer(r"[ /_]|(?=[%°])", header):
        if gap.start() and looks_like_unit(header[gap.end() :]) and header[gap.end()] not in "([":
            rest = header[gap.end() :]
            if " " not in rest.strip("% ") and "(" not in rest:
                ways.append((header[: gap.start()], rest))
    return ways
