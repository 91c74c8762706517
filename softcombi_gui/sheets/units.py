"""Units as people write them in headers and cells."""

import re
import unicodedata

_SPELLINGS = {"celsius": "c", "oc": "c", "hr": "h", "hrs": "h", "hours": "h", "mins": "min", "minutes": "min"}
_COMMON = re.compile(
    r"[(\[].*[)\]]|.*[%°].*|(?:[kmµμn]?(?:g|l|mol|v|a|pa|bar|s|m)|k|c|h|min|atm|ppm|eq|rpm|sccm|a\.u\.)(?:[/ ].+)?",
    re.IGNORECASE,
)
_MILLI_OR_MEGA = re.compile(r"(?<![^\W\d])([mM])(?=(?:Ω|[Oo]hms?|Pa|W|Wh|V|eV|J|Hz|N|S)(?![^\W\d]))")
_PREFIXES = {"n": 1e-9, "u": 1e-6, "μ": 1e-6, "m": 1e-3, "k": 1e3, "M": 1e6, "G": 1e9}
_PREFIXED = re.compile(r"([nuμmkMG])((?:Ω|[Oo]hm|Pa|W|V|A|eV|J|Hz|N|S|M|mol|g|[lL]|m|s)(?:[/ ].*)?)")
_MULTIPLES = {
    "bar": ("pa", 1e5),
    "mbar": ("pa", 100.0),
    "atm": ("pa", 101325.0),
    "min": ("s", 60.0),
    "h": ("s", 3600.0),
}
_TEMPERATURES = {("k", "c"): "x - 273.15", ("c", "k"): "x + 273.15"}
_WIDE_BRACKETS = str.maketrans("（）［］", "()[]")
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
    if _prefixes_clash(one, other):
        return False
    one = plain_unit(one)
    other = plain_unit(other)
    return not one or not other or one == other or ("%" in (one, other) and "%" in one and "%" in other)


def _prefixes_clash(one: str, other: str) -> bool:
    """Case means nothing in a unit, except that mΩ is not MΩ."""
    ours = _MILLI_OR_MEGA.findall(unicodedata.normalize("NFKC", one))
    theirs = _MILLI_OR_MEGA.findall(unicodedata.normalize("NFKC", other))
    return len(ours) == len(theirs) and ours != theirs


def usual_conversion(source: str, target: str) -> str:
    """The formula of x that turns one unit into another, or "" if it is not known."""
    if formula := _TEMPERATURES.get((plain_unit(source), plain_unit(target))):
        return formula
    source_base, source_size = _base_and_size(source)
    target_base, target_size = _base_and_size(target)
    if source_base != target_base or source_size == target_size:
        return ""
    if source_size > target_size:
        return f"x * {source_size / target_size:.12g}"
    return f"x / {target_size / source_size:.12g}"


def _base_and_size(unit: str) -> tuple[str, float]:
    """kPa is ("pa", 1000), and mL/min is ("l/min", 0.001)."""
    if plain_unit(unit) in _MULTIPLES:
        return _MULTIPLES[plain_unit(unit)]
    if prefixed := _PREFIXED.fullmatch(unicodedata.normalize("NFKC", unit).strip()):
        return plain_unit(prefixed[2]), _PREFIXES[prefixed[1]]
    return plain_unit(unit), 1


def looks_like_unit(text: str) -> bool:
    return bool(_COMMON.fullmatch(text))


def name_and_unit(header: str) -> list[tuple[str, str]]:
    """The ways to read a header as a name and a unit: "T (°C)", "T [°C]", "T / °C", "T, °C" or "T °C"."""
    header = header.replace("©", "(C)")  # as it was typed, before Excel corrected it
    header = header.translate(_WIDE_BRACKETS)
    ways = [(match[1], match[2]) for pattern in _SPLITS if (match := pattern.fullmatch(header))]
    # With nothing to set it off, only a likely unit counts: "CH4/O2" is not CH4 in units of O2.
    for gap in re.finditer(r"[ /_]|(?=[%°])", header):
        if gap.start() and looks_like_unit(header[gap.end() :]) and header[gap.end()] not in "([":
            rest = header[gap.end() :]
            if " " not in rest.strip("% ") and "(" not in rest:
                ways.append((header[: gap.start()], rest))
    return ways
