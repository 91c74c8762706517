"""What a model is trained on: a campaign's results, or the named columns of a plain sheet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Protocol, TypeAlias

import pandas as pd

from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.experiments.history import History
from softcombi_gui.models.dataset import Dataset, encoded, response_data, spanning_decades
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.sheets.reading import read_table
from softcombi_gui.sheets.units import name_and_unit

SheetOrTable: TypeAlias = str | PathLike[str] | pd.DataFrame


class ReadableCampaign(Protocol):
    """What the library reads of a `Campaign`."""

    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def seed(self) -> int: ...

    @property
    def model(self) -> ModelSpec: ...

    def history(self) -> History: ...


@dataclass(frozen=True, eq=False)
class Source:
    """Results in their own units, as a library model learns them."""

    data: Dataset
    origin: str
    inputs: dict[str, str]  # the unit of each
    outputs: dict[str, str]
    logarithmic: tuple[str, ...]
    campaign: str = ""  # its id


def sheet_source(
    sheet: SheetOrTable,
    inputs: Sequence[str],
    outputs: Sequence[str],
    sample: str | None = None,
    worksheet: str | None = None,
) -> Source:
    origin = "a table" if isinstance(sheet, pd.DataFrame) else f"the sheet {Path(sheet).name}"
    with opened_sheet(sheet, worksheet) as table:
        return table_source(table, inputs, outputs, sample, origin)


@contextmanager
def opened_sheet(sheet: SheetOrTable, worksheet: str | None = None) -> Iterator[pd.DataFrame]:
    """Its table. An error in the use of that names the file."""
    table = (
        sheet.rename(columns=str).infer_objects() if isinstance(sheet, pd.DataFrame) else read_table(sheet, worksheet)
    )
    try:
        yield table
    except SoftCombiError as error:
        raise SoftCombiError(error.cause, error.remedy, "" if isinstance(sheet, pd.DataFrame) else str(sheet)) from None


def table_source(
    table: pd.DataFrame, inputs: Sequence[str], outputs: Sequence[str], sample: str | None, origin: str
) -> Source:
    if not len(inputs) or not len(outputs):
        remedy = f"Name at least one of each, from: {', '.join(table.columns)}."
        raise SoftCombiError("A plain sheet needs its input and output columns named.", remedy)
    taken, given = (
        list(dict.fromkeys(column_named(table, name) for name in ([names] if isinstance(names, str) else names)))
        for names in (inputs, outputs)
    )
    for header in given:
        if header in taken:
            raise SoftCombiError(f"'{header}' is both an input and an output.", "Keep it as one of them.")
        if not pd.api.types.is_numeric_dtype(table[header]):
            raise SoftCombiError(f"The output '{header}' is not a column of numbers.", "Choose another column.")
    if sample is None:
        sample = next((header for header in table if header.strip().casefold() == "sample"), "")
    table = table[table[given].notna().any(axis=1)].reset_index(drop=True)
    labels = None
    if sample:
        # A row with no label is a sample of its own.
        labels = [(row,) if pd.isna(label) else label for row, label in table[column_named(table, sample)].items()]
    names = _bare_names([*taken, *given])
    numbers, logarithmic = _filled(table[taken].set_axis([names[header][0] for header in taken], axis=1))
    targets = table[given].to_numpy(float, na_value=float("nan"))
    data = Dataset.of(list(numbers), [names[header][0] for header in given], numbers.to_numpy(), targets, labels)
    if scarce := [header for header in given if names[header][0] not in data.output_names]:
        raise SoftCombiError(f"The output '{scarce[0]}' has too few values to test a model on.", "Leave it out.")
    return Source(data, origin, dict(map(names.__getitem__, taken)), dict(map(names.__getitem__, given)), logarithmic)


def campaign_source(campaign: ReadableCampaign) -> Source:
    history = campaign.history()
    design = history.design
    frame = recipe_frame(design, history.recipes)
    # What no result has seen has nothing to teach, and must not look known.
    known = frame[history.usable].dropna(axis=1, how="all")
    numbers, logarithmic = _filled(known)
    data = response_data(history, list(numbers), numbers.reindex(frame.index).to_numpy())
    inputs, outputs = ({name: design.unit_of(name) for name in names} for names in (known, data.output_names))
    origin = f"the campaign {campaign.name}" + (f" ({design.name})" if design.name else "")
    return Source(data, origin, inputs, outputs, logarithmic, campaign.id)


def column_named(table: pd.DataFrame, name: str) -> str:
    """The header that is this name, with or without a unit. Another letter case will do if only one fits."""
    readings = {header: [header, *(bare for bare, _ in name_and_unit(header))] for header in table}
    for fits in (
        [header for header in table if header == name],
        [header for header, names in readings.items() if name.strip() in names],
        [header for header, names in readings.items() if name.strip().casefold() in map(str.casefold, names)],
    ):
        if len(fits) > 1:
            raise SoftCombiError(f"'{name}' may mean '{fits[0]}' or '{fits[1]}'.", "Give the whole header.")
        if fits:
            return str(fits[0])
    raise SoftCombiError(f"There is no column '{name}'.", suggest(name, table.columns))


def _bare_names(headers: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The name and the unit in each header such as "Temperature (K)", so that a campaign's factors can match it."""
    split = {header: next(iter(name_and_unit(header)), (header, "")) for header in headers if header[-1:] in (")", "]")}
    names = [split.get(header, (header, ""))[0] for header in headers]
    return {
        header: split[header] if header in split and names.count(name) == 1 else (header, "")
        for header, name in zip(headers, names, strict=True)
    }


def _filled(table: pd.DataFrame) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """The inputs as numbers with no blank, and which of them are logarithms."""
    if len(table) and len(empty := table.columns[table.isna().all()]):
        raise SoftCombiError(f"The input '{empty[0]}' is empty.", "Leave it out.")
    numbers = encoded(table, logarithmic := spanning_decades(table))
    return numbers.fillna(numbers.mean()), logarithmic
