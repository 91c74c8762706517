"""What was matched and what was not, in sentences, with the likely matches for the rest."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

import numpy as np

from softcombi_gui.design.molecules import canonical, molecule_named, smiles_error, smiles_of
from softcombi_gui.design.nodes.factors import Choice, Element
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.periodic import is_metal_compound, symbols_in
from softcombi_gui.design.tree import Design
from softcombi_gui.related.matching import (
    Matching,
    can_be,
    is_convertible,
    is_other_quantity,
    label_key,
    labels_of,
    words_of,
)
from softcombi_gui.related.placing import amount_scale, missing_balance, spoilt_rows
from softcombi_gui.related.table import RelatedColumn, RelatedTable
from softcombi_gui.sheets.cells import folded
from softcombi_gui.sheets.suggesting.structures import element_name
from softcombi_gui.sheets.units import usual_conversion
from softcombi_gui.wording import counted, listed

MOST_COMPARED = 200  # labels of one column for which a likely match is sought
SIMILAR = 0.8  # the least ratio of `difflib` for two spellings of one word


def likely_matches(table: RelatedTable, design: Design, matching: Matching) -> dict[str, str]:
    """For names that are unmatched, and not by the chemist's wish, in the form of `RelatedTable.match`."""
    found = {}
    free = [name for name in [*design.columns, *design.response_names] if name not in matching.columns.values()]
    columns = [one for one in unmatched_columns(table, matching) if one.name not in table.match]
    for column in columns:
        if ours := _likely_name(column, design, [name for name in free if can_be(column, design, name)]):
            found[column.name] = ours
            free.remove(ours)
    if set(design.response_names) <= set(free):
        numeric = [one for one in columns if one.numbers is not None and one.name not in found]
        results = [one for one in numeric if one.kind == "result"] or [one for one in numeric[-1:] if not one.compound]
        if len(results) == 1 and len(design.decisive_responses) == 1:
            found[results[0].name] = design.decisive_responses[0]
    for theirs, labels in unmatched_labels(table, matching).items():
        column = table.columns[theirs]
        words = words_of(design, matching.columns[theirs], column)
        words = [word for word in words if word not in matching.labels[theirs].values()]
        choice = design.members.get(matching.columns[theirs])
        options = (
            {one.name: one.smiles for one in choice.options if one.name in words} if isinstance(choice, Choice) else {}
        )
        for label in labels[:MOST_COMPARED]:
            ours = _same_molecule(label, column, options) or _respelt(label, words)
            if ours and label_key(theirs, label) not in table.match:
                found[label_key(theirs, label)] = ours
    return found


def _likely_name(column: RelatedColumn, design: Design, names: Sequence[str]) -> str:
    is_result = column.kind == "result"
    names = [name for name in names if not is_other_quantity(column, design, name)]
    names = [name for name in names if name in design.response_names or not is_result]
    elements = [member for name in names if isinstance(member := design.members.get(name), Element)]
    if ours := _same_molecule(column.name, column, {one.name: one.smiles for one in elements}):
        return ours
    bare = element_name(column.name)
    if is_metal_compound(bare):
        return _only([one.name for one in elements if bare in (one.symbol, element_name(one.name))])
    if column.codes is not None:
        labels = set(map(folded, column.labels))
        if ours := _only([name for name in names if labels & set(map(folded, words_of(design, name, column)))]):
            return ours
    theirs = folded(column.name)
    names = [name for name in names if not is_metal_compound(name)]
    # "T" and "Temp." for Temperature, and "Isolated yield" for Yield.
    starts = [name for name in names if folded(name).startswith(theirs.rstrip(".")) or theirs.startswith(folded(name))]
    holds = [name for name in names if len(name) > 3 and folded(name) in theirs]
    return _respelt(column.name, names) or _only(starts) or _only(holds)


def _same_molecule(name: str, column: RelatedColumn, ours: Mapping[str, str]) -> str:
    """Which of our names, each with its SMILES if it has one, is this molecule."""
    known = molecule_named(name)
    if not column.smiles.get(name) and not any(ours.values()):
        return _only([other for other in ours if known and molecule_named(other) == known])
    theirs = _structure(name, column.smiles.get(name, ""))
    return _only([other for other, smiles in ours.items() if theirs and _structure(other, smiles) == theirs])


def _structure(name: str, smiles: str) -> str:
    smiles = smiles or smiles_of(name) or ""
    return canonical(smiles) if smiles and not smiles_error(smiles) else ""


def _respelt(word: str, names: Sequence[str]) -> str:
    """The name of which this may be a misspelling. Formulas, numbers and reagents that differ at all are others."""
    if molecule_named(word):
        return ""
    digits = [character for character in word if character.isdigit()]
    alike = {
        folded(name): name
        for name in names
        if not symbols_in(name)
        and not molecule_named(name)
        and [character for character in name if character.isdigit()] == digits
    }
    close = get_close_matches(folded(word), alike, n=1, cutoff=SIMILAR)
    return alike[close[0]] if close else ""


def _only(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else ""


def unmatched_columns(table: RelatedTable, matching: Matching) -> list[RelatedColumn]:
    return [one for one in table.columns.values() if one.name not in matching.columns and one.kind != "aside"]


def unmatched_labels(table: RelatedTable, matching: Matching) -> dict[str, list[str]]:
    """By column."""
    return {
        theirs: labels
        for theirs, matched in matching.labels.items()
        if (labels := [label for label in labels_of(table.columns[theirs])[0] if label not in matched])
    }


def remarks_on(table: RelatedTable, design: Design, matching: Matching) -> list[str]:
    """What is left out, missing or converted."""
    lines = []
    if left_out := unmatched_columns(table, matching):
        lines.append(f"Not matched, and so left out: {_quoted([column.name for column in left_out])}.")
    for theirs, labels in unmatched_labels(table, matching).items():
        ours = matching.columns[theirs]
        fate = "They count as other options" if ours in design.columns else "Those results are left out"
        lines.append(f"'{ours}' here has no {_quoted(labels)}. {fate}.")
    compounds = [group for group in design.groups if group.tag == "compound"]
    found = {*matching.columns.values(), *(missing_balance(matching, compound) for compound in compounds)}
    if lacking := [name for name in [*design.columns, *design.decisive_responses] if name not in found]:
        lines.append(f"The source has nothing for {_quoted(lacking)}.")
    for compound in compounds:
        if (scale := amount_scale(table, matching, compound)) != 1:
            lines.append(
                f"Its amounts are multiplied by {scale:.4g}, to add up to {number_text(float(compound.total))}."
            )
    return [*lines, *_units(table, design, matching), *_gaps(table, design, matching)]


def _units(table: RelatedTable, design: Design, matching: Matching) -> Iterator[str]:
    differing: dict[str, list[str]] = {}
    for theirs, ours in matching.columns.items():
        column = table.columns[theirs]
        unit = design.unit_of(ours)
        if not is_convertible(column, design, ours):
            differing.setdefault(f"Taken as they are, though in {column.unit} there and {unit} here", []).append(theirs)
        elif usual_conversion(column.unit, unit) and not column.total:
            differing.setdefault(f"Converted from {column.unit} to {unit}", []).append(theirs)
    yield from (f"{text}: {_quoted(names)}." for text, names in differing.items())
    for column in unmatched_columns(table, matching):
        if column.name in design.columns and is_other_quantity(column, design, column.name):
            units = f"in {column.unit} there and {design.unit_of(column.name)} here"
            yield f"'{column.name}' is {units}. Convert it, or match it yourself to take its numbers as they are."


def _gaps(table: RelatedTable, design: Design, matching: Matching) -> Iterator[str]:
    for theirs, rows in spoilt_rows(table, design, matching).items():
        yield f"The amount of '{theirs}' is negative or not a number in {counted(len(rows), 'row')}."
    for theirs, ours in matching.columns.items():
        if ours in design.columns and not design.in_compound(ours):
            column = table.columns[theirs]
            values = labels_of(column)[1] if theirs in matching.labels else column.numbers
            may_be_absent = design.members[ours].optional or design.parents[ours].select
            if values is not None and (count := int(np.isnan(values).sum())) and not may_be_absent:
                yield f"'{theirs}' has no value that can be read in {counted(count, 'row')}."


def likely_text(likely: Mapping[str, str]) -> str:
    return listed([f"'{theirs}' as '{ours}'" for theirs, ours in likely.items()], most=8)


def _quoted(names: Sequence[str]) -> str:
    return listed([f"'{name}'" for name in names], most=8)
