"""One column as a part of a design: a condition, a choice, an amount or a response."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.nodes.factors import Choice, Element, Factor, Option
from softcombi_gui.design.nodes.results import Grade, Response
from softcombi_gui.design.periodic import symbols_in
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.numerals import is_blank
from softcombi_gui.sheets.cells import folded
from softcombi_gui.sheets.patterns import is_written_once, zero_is_stray
from softcombi_gui.sheets.profiling.grids import as_decimal, ceil_to, floor_to, round_step, step_for
from softcombi_gui.sheets.profiling.header_words import hint_of, is_label
from softcombi_gui.sheets.profiling.profiles import LONGEST_NAME, ColumnProfile

OPTIONAL_FROM = 0.2  # a factor with this share of empty cells may be left out; with fewer, they are gaps in the record
# Each from worst to best.
_SCALES = [
    ("fail", "failed", "ng", "not ok", "partial", "marginal", "ok", "pass", "passed"),
    ("very poor", "bad", "poor", "fair", "moderate", "ok", "good", "very good", "excellent"),
    ("none", "trace", "very low", "low", "weak", "medium", "moderate", "high", "strong", "very high"),
    ("false", "no", "n", "partial", "y", "yes", "true"),
    ("opaque", "turbid", "cloudy", "hazy", "clear"),
    ("inactive", "unstable", "active", "stable"),
    ("-", "+", "++", "+++", "++++"),
]
_NEVER_ZERO = re.compile(r"temp|^T$|^T[_ ]|press|flow|hsv|time", re.IGNORECASE)


def factor_for(profile: ColumnProfile, is_names: bool = False) -> Factor:
    """A condition or a choice. With `is_names`, even numbers are options."""
    if not profile.distinct:
        raise SoftCombiError(f"The column '{profile.header}' is empty.", "Fill it in, or do not make it a factor.")
    empty = np.mean([is_blank(text) for text in profile.texts]) if np.isnan(profile.codes).any() else 0
    optional = bool(empty >= OPTIONAL_FROM) and not (profile.distinct > 1 and is_written_once(profile.texts))
    if is_names or not profile.is_numeric or is_coded(profile):
        options = tuple(Option(name=name) for name in option_names(profile.labels, Counter(profile.texts)))
        return Choice(name=profile.name, options=options, optional=optional)
    values = profile.numbers
    positive = values[values > 0]
    if (
        len(positive)
        and values.min() == 0
        and _NEVER_ZERO.search(profile.name)
        and zero_is_stray(positive.min(), positive.max())
    ):
        values = positive
    low = float(values.min())
    high = float(values.max())
    element = Element(name=profile.name, unit=profile.unit, optional=optional)
    if low == high:
        return element.model_copy(update={"levels": (as_decimal(low),)})
    if low > 0 and high >= 100 * low and np.median(np.unique(values)) < high / 8:
        ends = {"min": floor_to(low, round_step(low / 10)), "max": ceil_to(high, round_step(high / 10))}
        return element.model_copy(update=ends | {"scale": "log"})
    step = step_for(values)
    if 0 < low < step:
        step = round_step(low)
    return element.model_copy(update={"min": floor_to(low, step), "max": ceil_to(high, step), "step": step})


def is_coded(profile: ColumnProfile) -> bool:
    """Whether its numbers are only names, as in "Ligand no."."""
    is_category = hint_of(profile.name) == "category" and (is_label(profile.name) or " " not in profile.name)
    counts_up = profile.is_whole and profile.distinct > 1 and np.ptp(profile.numbers) < 2 * profile.distinct
    return bool(is_category and counts_up and not profile.unit)


def option_names(labels: Sequence[str], counts: Mapping[str, int] | None = None) -> list[str]:
    """Each label once, in its commonest spelling.

    "EtOH" and "ETOH" are one, as are "DMSO" and "DMSO (4)", but not "Co" and "CO".
    """
    if long := [label for label in labels if len(label) > LONGEST_NAME]:
        raise SoftCombiError(f"'{long[0][:40]}…' cannot be the name of an option.", "Make its column a note.")
    stems = {label: re.sub(r" \(\d+[a-z]?\)$", "", label) for label in labels}
    uses = Counter(stem for label, stem in stems.items() if stem != label)
    spellings = defaultdict(list)
    for label, stem in stems.items():
        name = stem if uses[stem] == 1 else label
        # In a formula or a SMILES, case is meaning.
        is_exact = re.search(r"[=()\[\]#]|[a-z]\d[a-z]", name) or (len(name) < 4 and symbols_in(name))
        spellings[name if is_exact else folded(name)].append(name)
    return [max(alike, key=lambda name: (counts or {}).get(name, 0)) for alike in spellings.values()]


def amount_element(name: str, amounts: Floats, step: Decimal | None = None) -> Element:
    """An element of a compound, from its smallest dose to its largest. It may be left out if some amounts are 0."""
    doses = amounts[amounts > 0]
    if not len(doses):
        raise SoftCombiError(f"No row has any {name}.", "Do not make it a factor.")
    optional = len(doses) < len(amounts)
    if step is None and not np.ptp(doses):
        return Element(name=name, levels=(as_decimal(doses[0]),), optional=optional)
    step = step or dose_step(doses)
    low = max(step, floor_to(doses.min(), step))
    return Element(name=name, min=low, max=max(low, ceil_to(doses.max(), step)), step=step, optional=optional)


def dose_step(doses: Floats) -> Decimal:
    """A step that can make the smallest dose, unless that is a mere trace."""
    step = step_for(doses)
    return step if step <= as_decimal(doses.min()) else round_step(max(doses.min(), doses.max() / 500))


def known_grades(profile: ColumnProfile) -> list[str] | None:
    """Its labels from worst to best, if most cells are of a scale in common use. An import questions the others."""
    names = {label.casefold(): label for label in reversed(profile.labels)}
    counts = Counter(text.casefold() for text in profile.texts if text.casefold() in names)
    scale = max(_SCALES, key=lambda words: sum(counts[word] for word in words))
    grades = [names[word] for word in scale if word in names]
    return grades if len(grades) > 1 and sum(counts[word] for word in scale) >= 0.8 * counts.total() else None


def response_for(profile: ColumnProfile, grades: Sequence[str] | None = None) -> Response:
    """With the bounds that its unit, its name and its values all agree on. Words are grades."""
    if not profile.is_numeric and profile.labels:
        if not (grades := grades or known_grades(profile)):
            cause = f"'{profile.header}' holds words whose order, from worst to best, is not known."
            raise SoftCombiError(cause, "Add it in the design, with its grades.")
        return Response(name=profile.name, grades=tuple(Grade(name=grade) for grade in grades))
    values = profile.numbers
    is_share = "%" in profile.unit
    is_size = is_share or re.search(r"yield|conver|selectiv|purity", profile.name, re.IGNORECASE)
    is_signed = re.search(r"\bee\b|change|diff|error|dev", profile.name, re.IGNORECASE)
    if not is_size or is_signed or values.min(initial=0) < 0:
        return Response(name=profile.name, unit=profile.unit)
    is_capped = is_share and values.max(initial=0) <= 100 and "balance" not in profile.name.casefold()
    return Response(name=profile.name, unit=profile.unit, min=Decimal(0), max=Decimal(100) if is_capped else None)
