"""Embeddings of elements and options from their names alone, by kernel principal component analysis.

They let an untried element or option borrow from similar ones. Their lengthscales decide how far to believe them.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.bundled import bundled
from softcombi_gui.design.periodic import PLACES, symbols_in

PROPERTY_LENGTHSCALE = 1.5  # in standard deviations over the elements
MOST_AXES = 12
MOST_TOKENS = 500


def periodic_embedding(names: Sequence[str], lengthscales: tuple[float, float]) -> Floats:
    """(names, axes): near for neighbours in the periodic table. An oxide or a salt stands where its metal does."""
    return _element_embedding(names, {symbol: np.divide(place, lengthscales) for symbol, place in PLACES.items()})


def property_embedding(names: Sequence[str]) -> Floats:
    """The same for elements of like size, electronegativity, Pettifor number and stability of their oxides."""
    return _element_embedding(
        names, {symbol: values / PROPERTY_LENGTHSCALE for symbol, values in _properties().items()}
    )


def _element_embedding(names: Sequence[str], coordinates: Mapping[str, Floats]) -> Floats:
    points = np.full((len(names), len(coordinates["H"])), np.nan)
    for row, name in enumerate(names):
        symbols = [symbol for symbol in symbols_in(name) if symbol in coordinates]
        if metals := [symbol for symbol in symbols if symbol not in ("O", "H", "N", "Cl")] or symbols:
            points[row] = np.mean([coordinates[symbol] for symbol in metals], axis=0)
    if np.count_nonzero(~np.isnan(points[:, 0])) < 4:
        return np.empty((len(names), 0))
    return kernel_pca(np.nan_to_num(np.exp(-((points[:, None] - points) ** 2).sum(axis=2))))


@cache
def _properties() -> dict[str, Floats]:
    """By symbol, standardised. A missing value is regressed on the properties that every element has."""
    path = bundled("resources") / "element_properties.csv"
    symbols = np.loadtxt(path, str, delimiter=",", skiprows=1, usecols=0, encoding="utf-8")
    table = np.genfromtxt(path, delimiter=",", skip_header=1, encoding="utf-8")[:, 1:]
    table = (table - np.nanmean(table, axis=0)) / np.nanstd(table, axis=0)
    for column in np.argsort(np.isnan(table).sum(axis=0), kind="stable"):
        missing = np.isnan(table[:, column])
        inputs = np.column_stack([np.ones(len(table)), table[:, ~np.isnan(table).any(axis=0)]])
        table[missing, column] = inputs[missing] @ np.linalg.lstsq(inputs[~missing], table[~missing, column])[0]
    return dict(zip(symbols.tolist(), table, strict=True))


def name_embedding(names: Sequence[str]) -> Floats:
    """(names, axes): near for names with parts in common, as "Mn-Na2WO4/SiO2" and "Mn-K2WO4/SiO2" have."""
    tokens = [re.findall(r"[A-Z][a-z]*|[a-z]+|[=#(\[]", name) for name in names]
    bags = [Counter([*own, *pairwise(own)]) for own in tokens]
    document_frequency = Counter(token for bag in bags for token in bag)
    shared = [token for token, count in document_frequency.most_common(MOST_TOKENS) if count > 1]
    if len(names) < 3 or not shared:
        return np.empty((len(names), 0))
    shares = np.sqrt([[bag[token] / max(bag.total(), 1) for token in shared] for bag in bags])
    return kernel_pca(shares @ shares.T)


def kernel_pca(similarity: Floats) -> Floats:
    """Centred points whose inner products give the similarity matrix, as far as `MOST_AXES` axes can."""
    similarity = similarity - similarity.mean(axis=0)
    eigenvalues, eigenvectors = np.linalg.eigh(similarity - similarity.mean(axis=1)[:, None])
    kept = np.flatnonzero(eigenvalues > 1e-6)[-MOST_AXES:]
    return np.asarray(eigenvectors[:, kept] * np.sqrt(eigenvalues[kept]))
