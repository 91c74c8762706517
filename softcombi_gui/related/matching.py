"""Which of a source's columns and labels are which of the design's names."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.periodic import symbols_in
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.numerals import parse_text
from softcombi_gui.related.table import RelatedColumn, RelatedTable
from softcombi_gui.sheets.cells import folded
from softcombi_gui.sheets.units import units_agree, usual_conversion

REVERSED = "-"  # before a response's name: less in the source goes with more here


@dataclass(frozen=True)
class Matching:
    """The design's name for each of the source's that has one."""

    columns: Mapping[str, str]
    labels: Mapping[str, Mapping[str, str]]  # by column: the option, or the grade, of each label
    reversed: frozenset[str]  # columns

    def as_match(self) -> dict[str, str]:
        """In the form of `RelatedTable.match`."""
        match = {theirs: REVERSED * (theirs in self.reversed) + ours for theirs, ours in self.columns.items()}
        for theirs, labels in self.labels.items():
            match |= {label_key(theirs, label): ours for label, ours in labels.items()}
        return match


class Namesakes:
    """Finds a name however it is spelt. Case tells formulas apart, so CO is not Co."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        uses = Counter(map(_spelling, self._names))
        self._by_spelling = {_spelling(name): name for name in self._names if uses[_spelling(name)] == 1}

    def of(self, *spellings: str) -> str:
        """The name that the first possible spelling stands for, or ""."""
        for spelling in spellings:
            if spelling in self._names:
                return spelling
        for spelling in spellings:
            name = self._by_spelling.get(_spelling(spelling), "")
            if name and not (symbols_in(spelling) and symbols_in(name) and symbols_in(spelling) != symbols_in(name)):
                return name
        return ""


def _spelling(name: str) -> str:
    """A dash means nothing in "Wet-impregnation", but it does in "-5" and in "(-)-sparteine"."""
    if (number := parse_text(name)).is_plain:
        return number_text(number.value)
    return folded(name.replace("(-)", "(minus)")) or name


def label_key(column: str, label: str) -> str:
    return f"{column}:{label}"


def labels_of(column: RelatedColumn) -> tuple[Sequence[str], Floats]:
    """The column as labels, and each row's index into them. Numbers too may be names, as in "Ligand no."."""
    if column.codes is not None:
        return column.labels, column.codes
    assert column.numbers is not None
    distinct = np.unique(column.numbers[~np.isnan(column.numbers)])
    codes = np.where(np.isnan(column.numbers), np.nan, np.searchsorted(distinct, column.numbers))
    return [number_text(number) for number in distinct.tolist()], codes


def words_of(design: Design, name: str, column: RelatedColumn) -> Sequence[str]:
    """The options or grades that the labels of a column stand for, if it is matched to this name."""
    if isinstance(member := design.members.get(name), Choice):
        return member.option_names
    if name in design.response_names and column.numbers is None:
        return design.responses[design.response_names.index(name)].grade_names
    return ()


def can_be(column: RelatedColumn, design: Design, name: str) -> bool:
    """Whether the design has this factor or response, and the column holds its kind of value."""
    is_known = name in design.columns or name in design.response_names
    return is_known and (column.numbers is not None or bool(words_of(design, name, column)))


def is_convertible(column: RelatedColumn, design: Design, name: str) -> bool:
    unit = design.unit_of(name)
    return units_agree(column.unit, unit) or bool(usual_conversion(column.unit, unit))


def split_target(design: Design, target: str) -> tuple[str, bool]:
    """The name in a stated match, and whether it is reversed."""
    name = target.removeprefix(REVERSED)
    is_reversed = name != target and name in design.response_names and target not in design.response_names
    return (name, True) if is_reversed else (target, False)


def matching_of(table: RelatedTable, design: Design) -> Matching:
    """What was stated, as far as the design still has it, and for the rest the same names."""
    columns = {}
    reversed_columns = set()
    for theirs, column in table.columns.items():
        ours, is_reversed = split_target(design, table.match.get(theirs, ""))
        if can_be(column, design, ours):
            columns[theirs] = ours
            reversed_columns |= {theirs} if is_reversed else set()
    namesakes = Namesakes([*design.columns, *design.response_names])
    taken = set(columns.values())
    for column in sorted(table.columns.values(), key=lambda one: namesakes.of(one.name) != one.name):
        ours = namesakes.of(column.header or column.name, column.name)
        is_open = column.name not in columns and table.match.get(column.name) != "" and ours not in taken
        if is_open and can_be(column, design, ours) and not is_other_quantity(column, design, ours):
            columns[column.name] = ours
            taken.add(ours)
    labels = {
        theirs: _matched_labels(table, table.columns[theirs], words)
        for theirs, ours in columns.items()
        if (words := words_of(design, ours, table.columns[theirs]))
    }
    return Matching(columns, labels, frozenset(reversed_columns))


def is_other_quantity(column: RelatedColumn, design: Design, name: str) -> bool:
    """Whether a condition's unit rules out a match by name alone. Results and amounts may be on any scale."""
    is_condition = name in design.columns and not design.in_compound(name)
    return is_condition and not is_convertible(column, design, name)


def _matched_labels(table: RelatedTable, column: RelatedColumn, words: Sequence[str]) -> dict[str, str]:
    namesakes = Namesakes(words)
    found = {}
    # Papers number their reagents, as in "DMSO (4)".
    stems = {label: re.sub(r" \(\d+[a-z]?\)$", "", label) for label in labels_of(column)[0]}
    uses = Counter(stems.values())
    for label, stem in stems.items():
        stated = table.match.get(label_key(column.name, label))
        if (
            ours := stated
            if stated == "" or stated in words
            else namesakes.of(label, stem if uses[stem] == 1 else label)
        ):
            found[label] = ours
    return found


def checked_match(table: RelatedTable, design: Design, match: Mapping[str, str]) -> dict[str, str]:
    """The table's own `match` with these changes. A column goes by its name or its header."""
    if not isinstance(match, Mapping):
        raise SoftCombiError("match is not a dictionary.", 'Write it like {"their name": "our name"}.')
    names = {column.header: name for name, column in table.columns.items() if column.header}
    names |= {name: name for name in table.columns}
    given = {str(theirs): str(ours or "") for theirs, ours in match.items()}
    columns = {names[theirs]: ours for theirs, ours in given.items() if theirs in names}
    targets = Counter(split_target(design, target)[0] for target in columns.values() if target)
    for theirs, target in columns.items():
        _check_column(table.columns[theirs], design, split_target(design, target)[0], targets)
    kept = {
        theirs: ours
        for theirs, ours in table.match.items()
        if theirs not in table.columns or split_target(design, ours)[0] not in targets
    }
    stated = kept | columns
    matched = matching_of(RelatedTable(table.origin, table.rows, table.columns, stated), design)
    spellings = _label_spellings(table, matched)
    for theirs, ours in given.items():
        if theirs in names:
            continue
        if theirs not in spellings:
            raise SoftCombiError(f"The source has no '{theirs}' to match.", suggest(theirs, [*names, *spellings]))
        column, label = spellings[theirs]
        words = words_of(design, matched.columns[column], table.columns[column])
        ours = ours if ours in words else ours.removeprefix(f"{matched.columns[column]}:")
        if ours and ours not in words:
            raise SoftCombiError(f"'{matched.columns[column]}' has no '{ours}'.", suggest(ours, words))
        stated[label_key(column, label)] = ours
    return stated


def _check_column(column: RelatedColumn, design: Design, ours: str, targets: Mapping[str, int]) -> None:
    if not ours:
        return
    known = [*design.columns, *design.response_names]
    if ours not in known:
        raise SoftCombiError(f"The design has no factor or response '{ours}'.", suggest(ours, known))
    if not can_be(column, design, ours):
        raise SoftCombiError(f"'{column.name}' holds words, and '{ours}' needs numbers.", "Match another column.")
    if targets[ours] > 1:
        raise SoftCombiError(f"Several columns are matched to '{ours}'.", "Keep one of them.")


def _label_spellings(table: RelatedTable, matched: Matching) -> dict[str, tuple[str, str]]:
    """A label is spelt "Column:label", or bare if that is unambiguous."""
    pairs = [(column, label) for column in matched.labels for label in labels_of(table.columns[column])[0]]
    uses = Counter(label for _, label in pairs)
    bare = {label: (column, label) for column, label in pairs if uses[label] == 1}
    return bare | {label_key(column, label): (column, label) for column, label in pairs}
