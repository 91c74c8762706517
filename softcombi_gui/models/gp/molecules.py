"""Embeddings of molecules from their SMILES."""

import os
from collections.abc import Sequence

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.models.gp.embeddings import kernel_pca

DESCRIPTORS = "MolWt MolLogP TPSA FractionCSP3 NumAromaticRings NumRotatableBonds NumHDonors NumHAcceptors RingCount MaxPartialCharge MinPartialCharge".split()


def _filled(smiles, table):
    out = np.zeros((len(smiles), table.shape[1]))
    out[[bool(s) for s in smiles]] = table
    return out


def descriptor_embedding(smiles: Sequence[str]) -> Floats:
    if sum(map(bool, smiles)) < 3:
        return np.empty((len(smiles), 0))
    from rdkit import Chem
    from rdkit.Chem import Descriptors
    from scipy.stats import rankdata

    molecules = [Chem.MolFromSmiles(s) for s in smiles if s]
    table = np.nan_to_num(np.array([[getattr(Descriptors, name)(m) for name in DESCRIPTORS] for m in molecules], float), posinf=0, neginf=0)
    if os.environ.get("X_SITE"):
        extra = []
        for m in molecules:
            order = {15: 0, 7: 1, 16: 2, 8: 3}
            site = min(m.GetAtoms(), key=lambda a: (order.get(a.GetAtomicNum(), 9), a.GetIsAromatic()))
            d = Chem.GetDistanceMatrix(m)[site.GetIdx()]
            extra.append([(d == 2).sum(), (d == 3).sum(), (d == 4).sum(), (d <= 3).sum(), (d <= 4).sum(), sum(n.GetIsAromatic() for n in site.GetNeighbors()), sum(n.GetAtomicNum() != 6 for n in site.GetNeighbors())])
        table = np.hstack([table, extra, extra]) if os.environ["X_SITE"] == "1" else np.array(extra, float)
    table = rankdata(table, axis=0)
    table = (table - table.mean(axis=0)) / np.maximum(table.std(axis=0), 1e-9)
    return _filled(smiles, kernel_pca(table @ table.T / table.shape[1]))


def fingerprint_embedding(smiles: Sequence[str]) -> Floats:
    if sum(map(bool, smiles)) < 3:
        return np.empty((len(smiles), 0))
    from rdkit import Chem, DataStructs
    from rdkit.Chem import rdFingerprintGenerator as G

    prints = [G.GetMorganGenerator(2).GetSparseCountFingerprint(Chem.MolFromSmiles(s)) for s in smiles if s]
    return _filled(smiles, kernel_pca(np.array([DataStructs.BulkTanimotoSimilarity(p, prints) for p in prints])))
