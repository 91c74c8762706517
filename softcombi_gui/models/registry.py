"""The kinds of model. A new one is a subclass of `ModelKind` and a line here."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from softcombi_gui.models.kind import ModelKind

# Campaigns store these names. The classes are given as text, so that listing the names imports nothing.
MODELS = {
    "automatic": "softcombi_gui.models.gp.kind:AutomaticKind",
    "perceptron": "softcombi_gui.models.mlp.kinds:PerceptronKind",
    "ensemble": "softcombi_gui.models.mlp.kinds:EnsembleKind",
    "gaussian": "softcombi_gui.models.estimators.kinds:GaussianKind",
    "support-vector": "softcombi_gui.models.estimators.kinds:SupportVectorKind",
    "radial-basis": "softcombi_gui.models.estimators.kinds:RadialBasisKind",
    "trees": "softcombi_gui.models.estimators.kinds:TreesKind",
    "linear": "softcombi_gui.models.estimators.kinds:LinearKind",
}


def model_kind(name: str) -> "type[ModelKind]":
    kind: type[ModelKind] = resolve_name(MODELS[name])
    return kind
