"""An embedding of molecules by kernel principal component analysis of the Tanimoto similarity of Morgan fingerprints.

Rogers and Hahn (2010). RDKit is slow to import, so that waits until a design has structures.
"""

from collections.abc import Sequence

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.molecules import read_molecule
from softcombi_gui.models.gp.embeddings import kernel_pca

RADIUS = 2
FEWEST_MOLECULES = 3


def fingerprint_embedding(smiles: Sequence[str]) -> Floats:
    """(molecules, axes): near for molecules with fragments in common. One with no SMILES is like no other."""
    known = [row for row, each in enumerate(smiles) if each]
    if len(known) < FEWEST_MOLECULES:
        return np.empty((len(smiles), 0))
    from rdkit import DataStructs
    from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator

    generator = GetMorganGenerator(RADIUS)
    fingerprints = [generator.GetSparseCountFingerprint(read_molecule(smiles[row])) for row in known]
    similarity = np.eye(len(smiles))
    similarity[np.ix_(known, known)] = [DataStructs.BulkTanimotoSimilarity(each, fingerprints) for each in fingerprints]
    return kernel_pca(similarity)
