"""The model library: a folder of plain files, one for each saved network."""

import json
import os
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from platformdirs import user_data_path
from pydantic import ValidationError

from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.file_locks import retry_while_locked
from softcombi_gui.file_names import portable_name
from softcombi_gui.jobs import Job, drain
from softcombi_gui.library.saved_model import VERSION, SavedModel
from softcombi_gui.library.sources import (
    ReadableCampaign,
    SheetOrTable,
    Source,
    campaign_source,
    column_named,
    opened_sheet,
    sheet_source,
)
from softcombi_gui.models.dataset import Dataset
from softcombi_gui.models.folds import enough_splits
from softcombi_gui.models.selection.successive_halving import SuccessiveHalving, assess
from softcombi_gui.models.selection.training import trained_network
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.sheets.formats.files import replace_file

ENDING = ".model.json"
MOST_BYTES = 50_000_000


class Library:
    """By default the user's own, or the folder that SOFTCOMBI_LIBRARY names, which a group can share."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        default = os.environ.get("SOFTCOMBI_LIBRARY") or user_data_path("softcombi", appauthor=False) / "models"
        self.folder = Path(folder or default)

    def names(self) -> list[str]:
        return sorted((path.name.removesuffix(ENDING) for path in self.folder.glob(f"*{ENDING}")), key=str.casefold)

    def table(self) -> pd.DataFrame:
        """A row for each model. A file that cannot be read says why under "Origin"."""
        rows: list[list[Any]] = []
        for name in self.names():
            try:
                model = self.load(name)
            except SoftCombiError as error:
                rows.append([name, error.cause, "", None, "", "", ""])
                continue
            outputs = (f"{output} ±{error:.3g}" for output, error in model.errors.items())
            shape = "-".join(map(str, model.network.sizes))
            rows.append(
                [name, model.origin, model.saved, model.rows, shape, ", ".join(outputs), ", ".join(model.inputs)]
            )
        return pd.DataFrame(rows, columns=["Name", "Origin", "Saved", "Rows", "Topology", "Outputs", "Inputs"])

    def load(self, name: str | os.PathLike[str]) -> SavedModel:
        """A model by its name, or the one in a file that someone sent."""
        is_file = str(name) not in self.names() and Path(name).suffix == ".json"
        path = Path(name) if is_file else self._existing(str(name))
        return _read(path).model_copy(update={"name": path.name.removesuffix(ENDING).removesuffix(".json")})

    def add(self, model: SavedModel, replace: bool = False) -> Path:
        path = self.vacant(model.name, replace)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = f"The library's folder cannot be made ({error.strerror})."
            raise SoftCombiError(cause, "Set SOFTCOMBI_LIBRARY to another folder.", str(self.folder)) from None
        replace_file(path, model.model_dump_json(indent=1).encode("utf-8"))
        return path

    def remove(self, name: str) -> None:
        """Campaigns that started from it keep their own copy."""
        path = self._existing(name)
        try:
            retry_while_locked(path.unlink)
        except OSError as error:
            raise SoftCombiError(f"It cannot be removed ({error.strerror}).", place=str(path)) from None

    def save(self, name: str, campaign: ReadableCampaign, replace: bool = False) -> SavedModel:
        """Train a network on a campaign's results, and save it."""
        return drain(self.saving_campaign(name, campaign, replace))

    def save_sheet(
        self,
        name: str,
        sheet: SheetOrTable,
        inputs: list[str],
        outputs: list[str],
        replace: bool = False,
        *,
        sample: str | None = None,
        worksheet: str | None = None,
    ) -> SavedModel:
        """The same for a plain sheet. `sample` and `worksheet` are as for `train`."""
        return drain(
            self.saving(name, sheet_source(sheet, inputs, outputs, sample, worksheet), ModelSpec(), replace=replace)
        )

    def saving_campaign(self, name: str, campaign: ReadableCampaign, replace: bool = False) -> Job[SavedModel]:
        source = campaign_source(campaign)
        return self.saving(name, source, campaign.model, campaign.seed, replace)

    def saving(
        self, name: str, source: Source, spec: ModelSpec, seed: int = 0, replace: bool = False
    ) -> Job[SavedModel]:
        """Train one network on all the data, and save it: `spec` if that is a perceptron, or the best one found."""
        self.vacant(name, replace)
        if spec.kind != "perceptron" or spec.start:
            spec = yield from _pliant_perceptron(source.data, seed)
        network = yield from trained_network(spec, source.data, seed)
        errors = (yield from assess(source.data, spec, seed)).table
        model = SavedModel(
            format="softcombi-model",
            version=VERSION,
            name=name,
            origin=source.origin,
            campaign=source.campaign,
            saved=date.today().isoformat(),
            rows=len(source.data),
            training=str(spec),
            inputs=source.inputs,
            logarithmic=source.logarithmic,
            outputs=source.outputs,
            errors=dict(zip(errors["Response"], errors["RMSE"], strict=True)),
            network=network,
        )
        self.add(model, replace)
        return model

    def predict(self, name: str, sheet: SheetOrTable, worksheet: str | None = None) -> pd.DataFrame:
        """The model's inputs as the sheet has them, and a column "predicted NAME" for each of its outputs."""
        model = self.load(name)
        with opened_sheet(sheet, worksheet) as table:
            inputs = pd.DataFrame({each: table[column_named(table, each)] for each in model.inputs})
            return inputs.join(model.predict(inputs).add_prefix("predicted "))

    def _spelt(self, name: str) -> str | None:
        """Some file systems ignore case, so all libraries do."""
        return {known.casefold(): known for known in self.names()}.get(name.casefold())

    def _existing(self, name: str) -> Path:
        if (known := self._spelt(name)) is None:
            remedy = suggest(name, self.names()) if self.names() else "It is empty: save a model first."
            raise SoftCombiError(f"The library has no model '{name}'.", remedy, str(self.folder))
        return self.folder / f"{known}{ENDING}"

    def vacant(self, name: str, replace: bool = False) -> Path:
        """The file for a new model. Raises `SoftCombiError` if it cannot have this name."""
        if not 0 < len(name.encode("utf-8", "replace")) <= 120 or name != portable_name(name):
            remedy = 'Give a short name with none of < > : " / \\ | ? *, and no dot or space at either end.'
            raise SoftCombiError(f"'{name[:60]}' cannot be the name of a model's file.", remedy)
        if (known := self._spelt(name)) and not replace:
            remedy = "Choose another name, or remove that one first."
            raise SoftCombiError(f"The library already has a model '{known}'.", remedy, str(self.folder))
        return self.folder / f"{known or name}{ENDING}"


def _pliant_perceptron(data: Dataset, seed: int) -> Job[ModelSpec]:
    """Wider and longer trained than the search's, because a transfer inherits every error of its source."""
    epochs = min(max(1_000_000 // len(data), 150), 1000)
    specs = [ModelSpec(kind="perceptron", layers=(16, 8), epochs=epochs, penalty=by) for by in (0.005, 0.05, 0.3, 1.5)]
    race = SuccessiveHalving(data, specs, enough_splits(data.groups, np.random.default_rng([seed, 1])), seed)
    return (yield from race.run()).standings[0].spec


def _read(path: Path) -> SavedModel:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise SoftCombiError(f"It is larger than {MOST_BYTES // 10**6} MB.", "Check that it is a model.", str(path))
        return SavedModel.model_validate(json.loads(data))
    except OSError as error:
        cause = f"It cannot be read ({error.strerror})."
        remedy = "Check its name and folder."
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("version",) and isinstance(first["input"], int) and first["input"] > VERSION:
            cause = "It was saved by a newer SoftCombi."
            remedy = "Update SoftCombi."
        else:
            where = ".".join(map(str, first["loc"])) or "the file"
            cause = f"It is not a whole SoftCombi model ({where}: {first['msg'].removeprefix('Value error, ')})."
            remedy = "Save the model again."
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
        cause = "It is not a SoftCombi model: it is not JSON."
        remedy = "Save the model again."
    raise SoftCombiError(cause, remedy, str(path))
