"""Embeddings of elements and options from their names alone, by kernel principal component analysis.

They let an untried element or option borrow from similar ones. Their lengthscales decide how far to believe them.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.periodic import PLACES, symbols_in

MOST_AXES = 12
MOST_TOKENS = 500


def periodic_embedding(names: Sequence[str], lengthscales: tuple[float, float]) -> Floats:
    """(names, axes): near for neighbours in the periodic table. An oxide or a salt stands where its metal does."""
    places = np.full((len(names), 2), np.nan)
    for row, name in enumerate(names):
        symbols = symbols_in(name)
        if metals := [symbol for symbol in symbols if symbol not in ("O", "H", "N", "Cl")] or symbols:
            places[row] = np.mean([PLACES[symbol] for symbol in metals], axis=0) / lengthscales
    if np.count_nonzero(~np.isnan(places[:, 0])) < 4:
        return np.empty((len(names), 0))
    return kernel_pca(np.nan_to_num(np.exp(-((places[:, None] - places) ** 2).sum(axis=2))))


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
