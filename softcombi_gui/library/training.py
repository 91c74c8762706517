"""Searching for a model, on a campaign's results or on a plain sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job, drain
from softcombi_gui.library.sources import SheetOrTable, sheet_source
from softcombi_gui.models.dataset import campaign_data
from softcombi_gui.models.selection.comparison import compare_with_automatic
from softcombi_gui.models.selection.grid import SearchSettings
from softcombi_gui.models.selection.leaderboard import SearchResult
from softcombi_gui.models.selection.successive_halving import search_models
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.settings import keywords, validated
from softcombi_gui.wording import listed


@keywords(SearchSettings)
def train(
    sheet: SheetOrTable,
    inputs: Sequence[str],
    outputs: Sequence[str],
    *,
    sample: str | None = None,
    worksheet: str | None = None,
    seed: int = 0,
    **settings: Any,
) -> SearchResult:
    """Search for the best model of a sheet's `outputs` from its `inputs`.

    Rows with the same entry in the column `sample`, by default one of that name, are tested together.
    """
    chosen = search_settings(settings)
    return drain(search_models(sheet_source(sheet, inputs, outputs, sample, worksheet).data, chosen, seed))


def searching(history: History, settings: SearchSettings, seed: int) -> Job[SearchResult]:
    """The model search on a campaign's results, and the comparison of its winner with the automatic model."""
    found = yield from search_models(campaign_data(history), settings, seed)
    return replace(found, comparison=(yield from compare_with_automatic(history, found.best, seed)))


def search_settings(given: Mapping[str, Any]) -> SearchSettings:
    return validated(SearchSettings, _with_lists(SearchSettings, given), "The model search")


def model_spec(model: Mapping[str, Any], changes: Mapping[str, Any]) -> ModelSpec:
    """A model with some settings changed. One that would have no effect is refused."""
    spec = validated(ModelSpec, {**model, **_with_lists(ModelSpec, changes)}, "A model")
    if idle := [name for name in changes if name not in spec.adjustable]:
        remedy = f"Its settings are {listed(spec.adjustable, 8)}." if spec.adjustable else "It has no settings."
        raise SoftCombiError(f"'{idle[0]}' has no effect on this model ({spec}).", remedy)
    return spec


def _with_lists(kind: type[BaseModel], given: Mapping[str, Any]) -> dict[str, Any]:
    """A list may be typed as text, or be a single value."""
    lists = {name for name, field in kind.model_fields.items() if isinstance(field.default, tuple)}
    typed = {name: value for name, value in given.items() if name in lists and isinstance(value, str | int | float)}
    return {**given, **{name: str(value).replace(",", " ").split() for name, value in typed.items()}}
