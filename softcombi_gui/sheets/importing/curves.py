"""Rows that are the points of one run, such as conversion against time on stream. They become one experiment."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import partial

import numpy as np

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.design.nodes.results import Covariate
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.experiments.results import Curve, derived
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.entries import Entries
from softcombi_gui.sheets.importing.extending import with_curves
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.questions import Question
from softcombi_gui.sheets.importing.replacing import REPLICATES
from softcombi_gui.sheets.profiling.header_words import is_time_axis
from softcombi_gui.sheets.profiling.profiles import profile_of
from softcombi_gui.wording import listed

_TAKES = {"mean": "A curve: learn from its mean", "last": "A curve: learn from its last point"}
_TAKES["highest"] = "A curve: learn from its highest point"
_COUNTER = re.compile(r"rep|run|inj|no\b|nr|num|#|date|day|chan|lot|batch|error|sd", re.I)


def _runs(entries: Entries, x: Floats) -> list[list[int]]:
    """The rows of each run: those with one id, or one recipe and sample. An x that recurs begins a replicate."""
    runs: dict[Hashable, list[int]] = defaultdict(list)
    seen: Counter[Hashable] = Counter()
    recipes = recipe_keys(entries.recipes)
    for row in np.flatnonzero(~np.isnan(x)).tolist():
        experiment = entries.experiments[row]
        key = experiment if experiment >= 0 else (recipes[row], entries.samples[row])
        runs[key, seen[key, x[row]]].append(row)
        seen[key, x[row]] += 1
    return list(runs.values())


def _varying(history: History, entries: Entries, runs: list[list[int]]) -> list[str]:
    """The responses that are no curves in the design, but differ within a run."""
    return [
        response.name
        for response, values in zip(history.design.responses, entries.responses.T, strict=True)
        if not (response.curve or response.grades)
        and any(len(set(values[run][~np.isnan(values[run])])) > 1 for run in runs if len(run) > 1)
    ]


def question_curves(context: ImportContext, history: History, entries: Entries, mapping: list[ColumnMatch]) -> None:
    """Question rows that would become replicates, although a column such as time on stream sets them apart."""
    axes = {response.against for response in history.design.responses} - {""}
    ids = entries.experiments[entries.experiments >= 0]
    if len(ids) == len(entries) == len(set(ids.tolist())):
        return
    for match in mapping:
        is_time = is_time_axis(match.header)
        if not (
            match.name in axes or (match.is_free and (is_time or (len(ids) and not _COUNTER.search(match.header))))
        ):
            continue
        profile = profile_of(context.table, match.column, context.options.answer("decimal") or "")
        if not profile.is_numeric:
            continue
        runs = _runs(entries, profile.values)
        if not (match.name or is_time or _share_points(profile.values, runs)):
            continue
        if names := _varying(history, entries, runs):
            _ask(context, match, names, Covariate(name=match.name or profile.name, unit=profile.unit))
            return


def _share_points(x: Floats, runs: list[list[int]]) -> bool:
    """Whether several runs have the same three or more values of x, which are not just a count."""
    common = Counter(tuple(x[run].tolist()) for run in runs if len(run) > 2).most_common(1)
    return bool(common) and common[0][1] > 1 and bool((np.diff(common[0][0]) != 1).any())


def _ask(context: ImportContext, match: ColumnMatch, names: list[str], axis: Covariate) -> None:
    choices = dict(_TAKES) if context.can_extend else {}
    if not match.name:
        choices[REPLICATES] = f"They are replicates: do not read {match.header}"
    question = Question(
        "curve",
        context.column_place(match.column),
        f"Rows of one experiment differ in it, so they seem to be a curve of {listed(names)}, and not replicates.",
        "Say which. A curve keeps its points, and the design can derive more from them.",
        choices,
        suggested=next(iter(choices), ""),
    )
    answer = context.ask(question, accepted=None if match.name else REPLICATES)
    if answer in _TAKES:
        context.extensions.append(partial(with_curves, names=names, axis=axis, take=str(answer)))


def join_curves(history: History, entries: Entries) -> Entries:
    """The entries with one row for each run, whose curves also keep the stored points that the sheet lacks."""
    design = history.design
    for index, covariate in enumerate(design.covariates):
        if not any(response.against == covariate.name for response in design.responses):
            continue
        x = np.array([np.nan if isinstance(cell, str) else cell for cell in entries.covariates[:, index]], float)
        runs = _runs(entries, x)
        joined = entries.rows(np.arange(len(entries)))
        runs_of = Counter(entries.experiments[run[0]] for run in runs)
        kept = np.isnan(x)
        for run in runs:
            experiment = entries.experiments[run[0]]
            stored = experiment if experiment >= 0 and runs_of[experiment] == 1 else None
            _join_run(history, entries, joined, np.array(run), x, covariate.name, stored)
            joined.covariates[run[0], index] = ""
            kept[run[0]] = True
        entries = joined.rows(kept)
    return entries


def _join_run(
    history: History, entries: Entries, joined: Entries, run: Ints, x: Floats, axis: str, stored: int | None
) -> None:
    """Write a run into the first of its rows in `joined`. `stored` is the experiment whose curves it continues."""
    design = history.design
    first = run[0]
    for column, response in enumerate(design.responses):
        rows = run[~np.isnan(entries.responses[run, column])]
        if len(rows) and not response.curve:
            row = rows[entries.responses[rows, column].argmin()]  # only grades can differ: a run has its worst
            for part in ("responses", "below_detection", "details"):
                getattr(joined, part)[first, column] = getattr(entries, part)[row, column]
        if not len(rows) or response.against != axis:
            continue
        y = entries.responses[rows, column] / np.where(entries.below_detection[rows, column], 2, 1)
        earlier = None if stored is None else history.result(stored, column)
        points = dict(earlier.points if isinstance(earlier, Curve) else ()) | dict(
            zip(x[rows].tolist(), y.tolist(), strict=True)
        )
        curve = Curve.of(response, points.items())
        joined.details[first, column] = curve
        joined.below_detection[first, column] = False
        for index, other in enumerate(design.responses):
            if other.curve == response.name:
                joined.responses[first, index] = derived(other, curve.points)
    joined.notes[first] = "; ".join(dict.fromkeys(filter(None, entries.notes[run])))
    joined.excluded[first] = np.fmax.reduce(entries.excluded[run])
    if "failed" in entries.states[run]:
        joined.states[first] = "failed"
