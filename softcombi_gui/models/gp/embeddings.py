"""What names alone suggest about which elements and options are alike. The data decides how far to believe it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.periodic import PLACES, symbols_in

MOST_AXES = 12
MOST_PARTS = 500
NEIGHBOURHOOD = (2.0, 4.0)  # periods and groups over which elements are alike


def element_likeness(names: Sequence[str]) -> Floats:
    """(names, axes): near for neighbours in the periodic table. An oxide or a salt stands where its metal does."""
    places = np.full((len(names), 2), np.nan)
    for row, name in enumerate(names):
        symbols = symbols_in(name)
        if metals := [symbol for symbol in symbols if symbol not in ("O", "H", "N", "Cl")] or symbols:
            places[row] = np.mean([PLACES[symbol] for symbol in metals], axis=0) / NEIGHBOURHOOD
    if np.count_nonzero(~np.isnan(places[:, 0])) < 4:
        return np.empty((len(names), 0))
    return _axes(np.nan_to_num(np.exp(-((places[:, None] - places) ** 2).sum(axis=2))))


def option_likeness(names: Sequence[str]) -> Floats:
    """(names, axes): near for names with parts in common, as "Mn-Na2WO4/SiO2" and "Mn-K2WO4/SiO2" have."""
    parts = [re.findall(r"[A-Z][a-z]*|[a-z]+|[=#(\[]", name) for name in names]
    bags = [Counter([*own, *pairwise(own)]) for own in parts]
    holders = Counter(part for bag in bags for part in bag)
    shared = [part for part, count in holders.most_common(MOST_PARTS) if count > 1]
    if len(names) < 3 or not shared:
        return np.empty((len(names), 0))
    shares = np.sqrt([[bag[part] / max(bag.total(), 1) for part in shared] for bag in bags])
    return _axes(shares @ shares.T)


def _axes(similarity: Floats) -> Floats:
    """Centred points whose products give the similarity, as far as a few axes can."""
    similarity = similarity - similarity.mean(axis=0)
    strengths, axes = np.linalg.eigh(similarity - similarity.mean(axis=1)[:, None])
    kept = np.flatnonzero(strengths > 1e-6)[-MOST_AXES:]
    return np.asarray(axes[:, kept] * np.sqrt(strengths[kept]))
