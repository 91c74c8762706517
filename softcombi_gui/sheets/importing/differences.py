"""What the rows of a sheet would change in a history."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Flags, Floats, Texts
from softcombi_gui.experiments.changes import Additions, Update
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.experiments.results import Above, Curve
from softcombi_gui.sheets.cells import are_verdicts, cell_text, factor_cell
from softcombi_gui.sheets.formats.delimited import shielded
from softcombi_gui.sheets.importing.entries import Entries
from softcombi_gui.sheets.numbers import nearly_equal


def updates(stored: History, entries: Entries) -> Iterator[Update]:
    """`stored` has the experiment of each entry. An empty cell never erases anything."""
    design = stored.design
    ids = stored.ids
    changed = ~np.isnan(entries.responses) & (
        ~nearly_equal(entries.responses, stored.responses) | (entries.below_detection != stored.below_detection)
    )
    for column, name in enumerate(design.response_names):
        changed[:, column] |= _detail_changes(
            stored.details.get(name), entries.details[:, column], entries.responses[:, column]
        )
    for row, column in np.argwhere(changed).tolist():
        name = design.response_names[column]
        yield Update(ids[row], "response", name, stored.result(row, column), entries.result(design, row, column))
    for row, column in np.argwhere(
        ~np.isnan(entries.recipes) & ~nearly_equal(entries.recipes, stored.recipes)
    ).tolist():
        old = factor_cell(stored, column, stored.recipes[row, column])
        new = factor_cell(stored, column, entries.recipes[row, column])
        yield Update(ids[row], "factor", design.factors[column].name, old, new)
    for covariate, cells in zip(design.covariates, entries.covariates.T, strict=True):
        for name, old, new in zip(ids, stored.covariates.get(covariate.name, [None] * len(ids)), cells, strict=True):
            if new != "" and not _same_text(cell_text(old), cell_text(new)):
                yield Update(name, "covariate", covariate.name, old, new)
    # A new result makes an experiment measured, so 'failed' or 'withdrawn' beside one is stated again.
    verdicts = are_verdicts(entries.states)
    restored = (
        (entries.states == "measured") & (stored.states != "measured") & entries.has_values & ~changed.any(axis=1)
    )
    for row in np.flatnonzero(verdicts & ((entries.states != stored.states) | changed.any(axis=1)) | restored).tolist():
        yield Update(ids[row], "state", "", stored.states[row], entries.states[row])
    for row in np.flatnonzero((entries.notes != "") & (entries.notes != stored.notes)).tolist():
        if not _same_text(stored.notes[row], entries.notes[row]):
            yield Update(ids[row], "note", "", stored.notes[row], entries.notes[row])
    for row in np.flatnonzero(entries.excluded == ~stored.excluded).tolist():
        yield Update(ids[row], "excluded", "", bool(stored.excluded[row]), bool(entries.excluded[row]))


def _detail_changes(stored: Texts | None, read: Texts, values: Floats) -> Flags:
    """A plain number ends a limit such as ≥90, but leaves the margin or the curve of an equal result alone."""
    has_detail = read.astype(bool)
    if stored is None:
        return has_detail
    was_limit = np.array([isinstance(detail, Above) for detail in stored], bool)
    # A sheet has a margin or a limit as text, with fewer digits than are stored.
    differs = [
        new != old and (isinstance(new, Curve) or str(new) != str(old)) for new, old in zip(read, stored, strict=True)
    ]
    return np.asarray((has_detail & np.array(differs, bool)) | (was_limit & ~has_detail & ~np.isnan(values)))


def _same_text(stored: str, read: str) -> bool:
    """Equal but for what a sheet does to text: other line ends, an apostrophe before a sign, and 7 for 007."""
    return read.split() in (stored.split(), shielded(stored).split()) or (read.isdigit() and stored.lstrip("0") == read)


def erasures(history: History, frame: pd.DataFrame) -> Iterator[Update]:
    """What emptying the cells that hold "" does. An amount goes back to the plan, and a failure to pending."""
    design = history.design
    rows = {name: row for row, name in enumerate(history.ids.tolist())}
    for at, column in np.argwhere(frame.isin([""]).to_numpy()).tolist():
        experiment = frame["id"].iloc[at]
        name = frame.columns[column]
        if (row := rows.get(experiment)) is None:
            continue
        if name in design.response_names:
            if (old := history.result(row, design.response_names.index(name))) is not None:
                yield Update(experiment, "response", name, old, None)
            elif history.states[row] == "failed":
                yield Update(experiment, "state", "", "failed", "pending")
        elif (factor := design.columns.get(name)) is not None:
            made = factor_cell(history, factor, history.recipes[row, factor])
            planned = factor_cell(history, factor, history.planned[row, factor])
            yield Update(experiment, "factor", name, made, planned)
        elif name in history.covariates:
            yield Update(experiment, "covariate", name, history.covariates[name][row], None)
        elif name == "note":
            yield Update(experiment, "note", "", history.notes[row], "")


def additions(history: History, entries: Entries) -> Additions | None:
    """Entries with an id are replicates, which share the generation and the sample of their original."""
    if not len(entries):
        return None
    replicate = entries.experiments >= 0
    originals = entries.experiments[replicate]
    generations = np.zeros(len(entries), np.int64)
    samples = _own_samples(history, entries)
    generations[replicate] = history.generations[originals]
    samples[replicate] = history.samples[originals]
    verdicts = are_verdicts(entries.states)
    states = np.where(verdicts, entries.states, np.where(entries.has_values, "measured", "pending").astype(object))
    recorded = np.where(entries.covariates == "", None, entries.covariates)  # type: ignore[call-overload]
    covariates = {item.name: cells for item, cells in zip(history.design.covariates, recorded.T, strict=True)}
    return Additions(
        entries.recipes,
        entries.responses,
        entries.below_detection,
        states,
        entries.notes,
        entries.excluded == 1,
        covariates,
        generations,
        samples,
        {
            name: cells
            for name, cells in zip(history.design.response_names, entries.details.T, strict=True)
            if any(cells)
        },
    )


def _own_samples(history: History, entries: Entries) -> Texts:
    """The lab's sample names, without those in use or given to two catalysts: these come from copying a row."""
    catalysts = defaultdict(set)
    for name, key in zip(entries.samples, recipe_keys(entries.recipes[:, history.design.sample_columns]), strict=True):
        catalysts[name].add(key)
    usable = {name for name, keys in catalysts.items() if len(keys) == 1} - set(history.samples.tolist())
    return np.array([name if name in usable else "" for name in entries.samples], object)
