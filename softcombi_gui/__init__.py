"""SoftCombi designs catalysis experiments, a generation at a time."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign
    from softcombi_gui.campaign.optimise import optimise
    from softcombi_gui.errors import SoftCombiError
    from softcombi_gui.library.folder import Library
    from softcombi_gui.library.training import train
    from softcombi_gui.models.spec import ModelSpec
    from softcombi_gui.rehearsal.api import rehearse

__version__ = "0.1.0"
__all__ = ["Campaign", "Library", "ModelSpec", "SoftCombiError", "optimise", "rehearse", "train"]

# Loaded on first use, so that the window and `--help` do not wait for the numerical libraries.
_HOMES = {
    "Campaign": "campaign.api",
    "Library": "library.folder",
    "ModelSpec": "models.spec",
    "SoftCombiError": "errors",
    "train": "library.training",
    "optimise": "campaign.optimise",
    "rehearse": "rehearsal.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
