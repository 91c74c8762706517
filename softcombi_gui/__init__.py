"""SoftCombi designs catalysis experiments, a generation at a time."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign
    from softcombi_gui.campaign.optimise import optimise, optimising
    from softcombi_gui.design.molecules import smiles_of
    from softcombi_gui.errors import SoftCombiError
    from softcombi_gui.jobs import drain
    from softcombi_gui.library.folder import Library
    from softcombi_gui.library.training import train
    from softcombi_gui.models.spec import ModelSpec
    from softcombi_gui.rehearsal.api import rehearse
    from softcombi_gui.rehearsal.examples import EXAMPLES
    from softcombi_gui.rehearsal.labs import Lab, lab_for, run_pending
    from softcombi_gui.rehearsal.play import play
    from softcombi_gui.strategies.request import Request

__version__ = "0.1.0"
__all__ = [
    "EXAMPLES",
    "Campaign",
    "Lab",
    "Library",
    "ModelSpec",
    "Request",
    "SoftCombiError",
    "drain",
    "lab_for",
    "optimise",
    "optimising",
    "play",
    "rehearse",
    "run_pending",
    "smiles_of",
    "train",
]

# Loaded on first use, so that the window and `--help` do not wait for the numerical libraries.
_MODULES = {
    "Campaign": "campaign.api",
    "EXAMPLES": "rehearsal.examples",
    "Lab": "rehearsal.labs",
    "Library": "library.folder",
    "ModelSpec": "models.spec",
    "Request": "strategies.request",
    "SoftCombiError": "errors",
    "drain": "jobs",
    "lab_for": "rehearsal.labs",
    "optimise": "campaign.optimise",
    "optimising": "campaign.optimise",
    "play": "rehearsal.play",
    "rehearse": "rehearsal.api",
    "run_pending": "rehearsal.labs",
    "smiles_of": "design.molecules",
    "train": "library.training",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{__name__}.{_MODULES[name]}:{name}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
