"""Surrogate models: what the results say about recipes that nobody has run. Start at `surrogate.py`."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from softcombi_gui.models.mlp.ensemble import PerceptronEnsemble
    from softcombi_gui.models.mlp.perceptron import Perceptron

__all__ = ["Perceptron", "PerceptronEnsemble"]

# Loaded on first use, because they need numba and scikit-learn.
_MODULES = {"Perceptron": "mlp.perceptron", "PerceptronEnsemble": "mlp.ensemble"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{__name__}.{_MODULES[name]}:{name}")
