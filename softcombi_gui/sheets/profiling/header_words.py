"""What the words of a header say about its column."""

import re
from typing import Literal, TypeAlias

Hint: TypeAlias = Literal["computed", "result", "setting", "circumstance", "category", "label", "remark", ""]


def _words(*patterns: str) -> re.Pattern[str]:
    """Matches any of these at the start of a word. One that ends in $ must be the whole word."""
    whole = (re.sub(r"\$$", r"(?![^\\W\\d_])", pattern) for line in patterns for pattern in line.split())
    return re.compile(rf"(?<![^\W\d_])(?:{'|'.join(whole)})", re.IGNORECASE)


_COMPUTED = _words("predict pred$ expected estimated forecast acquisition rank$ sum$")
_REMARK = _words(
    "notes?$ bemerkung kommentar notas?$ comment remark observation description",
    "ref$ reference doi$ ^source$ data.source author citation url$ file",
)
# The order is that of preference for the aim.
_RESULTS = [
    _words("objective fitness target score response results?$ output$ performance"),
    _words("yield c\\dy$ ausbeute rendimiento rendement"),
    _words("sty$ tof$ ton$ turnover productivity activity overpotential current.density efficiency degradation"),
    _words("conv$ conver[st] umsatz"),
    _words("selectiv sel$ selektiv ee$ e\\.e\\. purity faradaic stability stable$ lifetime capacity strength"),
    _words(
        "t_?[159]0 light.?off tafel onset deactivation decay loss coke leach impurit by.?product uptake recovery",
        "bet$ sbet$ surface.area ssa$ pore dispersion particle.size crystallite crystallinity band.?gap acidity",
        "outlet products?$ produced formed measured absorbance conductivity viscosity hardness pdi$",
    ),
]
_WEAK_RESULT = _words("rates?$ area size balance signal intensity cost resistance")
# X is a conversion, S a selectivity and Y a yield: X_CO, S(C2H4), Y1.
_RESULT_SYMBOL = re.compile(r"[XSY][_ (]+[^\W\d]|X(?:CO|CH|H2|N[OH])|Y\d|y\d*$|FE\b")
_SETTING = _words(
    "temp press time$ duration flow vflow [gwl]hsv velocity ratio load conc equiv eq$ ph$ current voltage potential",
    "calcin reduction drying ag(?:e?ing) heating ramp stir speed rpm amount mass$ weight dos[ea] volume feed fraction",
    "content w/f$ mol.?% wt.?% at.?% vol.?% cycles$ power wavelength scan residence rest$ inlet",
)
_SETTING_SYMBOL = re.compile(r"[TtPp]$|[Tp][_ ]|\w+[:/]\w+$")
_CIRCUMSTANCE = _words(
    "date$ day$ clock timestamp week month year round$ cycle$ iteration generation batch lot$ plate$ well$ position",
    "channel reactor$ operator analyst chemist$ instrument lab$ task$ campaign blocks?$ substrate.(?:n|id)",
)
_CATEGORY = _words("ligand solvent [ck]atal[yi][sz] support method type$ precursor electrode")
_LABEL = _words(
    "id$ no$ nr$ number index entry run$ exp$ experiment trial sample name$ label code$ order$ rep$ replicate unnamed #"
)
_TIME_ON_STREAM = _words("tos$ t\\.o\\.s time.on.stream on.stream")
_TIME = re.compile(r"(?:(?:reaction |elapsed |run )?time|t|hours?|minutes?|cycles?)(?:$| ?[(\[/,])", re.IGNORECASE)
_UNDESIRED = _words(
    "overpotential degradation deactivation decay loss coke leach impurit by.?product cost error waste tafel",
    "t_?[159]0 light.?off slip$ resistance toxic pdi$",
)


def hint_of(name: str) -> Hint:
    """The first kind of word that a column's name holds. "Space time yield" is a result, and "flow rate" is not."""
    if _COMPUTED.search(name) or re.match(r"(?:low|high|weigh) |why this recipe$|recipe$|total$", name, re.IGNORECASE):
        return "computed"
    if any(words.search(name) for words in _RESULTS):
        return "result"
    if _SETTING.search(name):
        return "setting"
    if _REMARK.search(name):
        return "remark"
    if _WEAK_RESULT.search(name) or _RESULT_SYMBOL.match(name):
        return "result"
    if _SETTING_SYMBOL.match(name):
        return "setting"
    if _CIRCUMSTANCE.search(name):
        return "circumstance"
    if _CATEGORY.search(name):
        return "category"
    return "label" if _LABEL.search(name) else ""


def is_label(name: str) -> bool:
    """Whether it is a name or a number, of whatever."""
    return bool(_LABEL.search(name))


def aim_rank(name: str) -> float:
    """The lower, the likelier that this result is the aim. An unknown name comes before a characterisation."""
    return next((rank for rank, words in enumerate(_RESULTS) if words.search(name)), len(_RESULTS) - 1.5)


def is_undesired(name: str) -> bool:
    """Whether less of this result is better."""
    return bool(_UNDESIRED.search(name))


def is_time_on_stream(header: str) -> bool:
    return bool(_TIME_ON_STREAM.search(header))


def is_time_axis(header: str) -> bool:
    """Whether the rows of one run may differ in it. T is a temperature, and t a time."""
    return is_time_on_stream(header) or bool(_TIME.match(header) and not re.match(r"T\b", header))
