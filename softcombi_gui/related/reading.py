"""A campaign, a sheet or a DataFrame as a `RelatedTable`."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.design.nodes.factors import Choice, Element, Group
from softcombi_gui.design.periodic import is_metal_compound
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.numerals import is_blank, parse_text
from softcombi_gui.related.matching import Namesakes, matching_of
from softcombi_gui.related.placing import can_fill
from softcombi_gui.related.table import ColumnKind, RelatedColumn, RelatedTable
from softcombi_gui.sheets.formats.worksheet import column_letters
from softcombi_gui.sheets.importing.questions import Question, decimal_question
from softcombi_gui.sheets.numbers import NumberColumn
from softcombi_gui.sheets.patterns import placeholders, ticked
from softcombi_gui.sheets.profiling.profiles import ColumnProfile, profiles_of
from softcombi_gui.sheets.profiling.smiles import smiles_columns, structures_in
from softcombi_gui.sheets.suggesting import structures
from softcombi_gui.sheets.suggesting.roles import RoleGuess, evident_role
from softcombi_gui.sheets.table import SheetTable

MOST_CODES = 100  # distinct cells of a column of numbers that may also be names
SHEET_MIXTURE = "Mixture"
_KINDS: dict[str, ColumnKind] = {"factor": "factor", "response": "result"}
_NO_RESULT = {"failed", "withdrawn", "cancelled", "canceled"}


def history_table(history: History, origin: str) -> RelatedTable:
    """The results that the campaign's own model learns from."""
    history = history.rows(history.usable)
    design = history.design
    columns = []
    for factor, values in zip(design.factors, history.recipes.T, strict=True):
        column = RelatedColumn(factor.name, "factor", design.unit_of(factor.name), numbers=values)
        if isinstance(factor, Choice):
            used = np.unique(values[~np.isnan(values)])
            labels = [history.options_of(factor)[int(index)] for index in used]
            codes = np.where(np.isnan(values), np.nan, np.searchsorted(used, values))
            smiles = {option.name: option.smiles for option in factor.options if option.smiles}
            column = replace(column, numbers=None, labels=labels, codes=codes, smiles=smiles)
        elif design.in_compound(factor.name):
            top = design.tops[factor.name]
            smiles = {factor.name: factor.smiles} if factor.smiles else {}
            column = replace(column, compound=top.name, total=float(top.total), smiles=smiles)
        columns.append(column)
    for name, values in history.outcomes.items():
        columns.append(RelatedColumn(name, "result", design.unit_of(name), numbers=values))
    return RelatedTable(origin, len(history), {column.name: column for column in columns})


def sheet_table(
    table: SheetTable, origin: str, design: Design, decimal: str, stated: Container[str]
) -> tuple[RelatedTable, list[Question]]:
    """Slots, ticked columns and a column of supports are spelt out, unless the design or a `stated` match has them."""
    if table.overfull:
        cause = f"Row {table.overfull[0]} has more cells than the header."
        raise SoftCombiError(cause, f"Put quotation marks around a cell that holds '{table.separator}'.")
    if not len(table) or not table.columns:
        raise SoftCombiError(
            "The table is empty.", "Give it a column for each factor and result, and a row for each run."
        )
    profiles = profiles_of(table, decimal)
    roles = {one.column: (evident_role(one, profiles) or RoleGuess("factor")).role for one in profiles}
    molecules = smiles_columns(profiles)
    roles |= {smiles: "smiles" for smiles, names in molecules.items() if smiles != names}
    smiles = {names: structures_in(profiles[column], profiles[names]).smiles for column, names in molecules.items()}
    namesakes = Namesakes([*design.columns, *design.response_names])
    options = {name for factor in design.factors if isinstance(factor, Choice) for name in factor.option_names}
    free = [
        one
        for one in profiles
        if roles[one.column] == "factor"
        and not (namesakes.of(one.header, one.name) or one.header in stated or one.name in stated)
        and (one.is_numeric or options.isdisjoint(one.labels))
    ]
    gathered, used = _gathered(free)
    columns = {column.name: column for column in gathered}
    for profile in profiles:
        if profile.column not in used and (profile.distinct or roles[profile.column] == "response"):
            column = _column(profile, _KINDS.get(roles[profile.column], "aside"))
            column = replace(column, smiles=smiles.get(profile.column, {}))
            if column.name in columns:
                column = replace(column, name=f"{column.name} in column {column_letters(profile.column)}", header="")
            columns[column.name] = column
    related = RelatedTable(origin, len(table), columns)
    if support := structures.find_support(free):
        related = _with_supports(related, support, design)
    kept = _kept_rows(profiles, roles)
    columns = {name: _only(column, kept) for name, column in related.columns.items()}
    questions = [
        decimal_question(f"cell {column_letters(one.column)}{table.rows[row]} ({one.header})", one.texts[row])
        for one in profiles
        if (row := one.ambiguous_row) is not None and roles[one.column] in _KINDS
    ]
    return RelatedTable(origin, int(kept.sum()), columns), questions[:1]


def _column(profile: ColumnProfile, kind: ColumnKind) -> RelatedColumn:
    column = RelatedColumn(profile.name, kind, profile.unit, profile.header)
    if profile.is_numeric or not profile.distinct:
        is_amount = kind == "factor" and is_metal_compound(structures.element_name(profile.name))
        is_text = profile.table.columns[profile.column].dtype == object
        numbers = np.where(placeholders(profile.values), np.nan, profile.values)
        if is_text and kind == "result":
            # As in a campaign, a result below detection counts as half the limit.
            numbers[NumberColumn.of(profile.table.columns[profile.column]).where(below=True) & (numbers > 0)] /= 2
        gaps = np.flatnonzero(np.isnan(numbers) & profile.table.filled(profile.column)).tolist()
        unread = [row for row in gaps if not is_blank(profile.texts[row])]
        column = replace(column, numbers=numbers, unread=unread, compound=SHEET_MIXTURE * is_amount)
        if not is_text or profile.distinct > MOST_CODES or all(parse_text(one).is_plain for one in profile.labels):
            return column
    indices = {label: index for index, label in enumerate(profile.labels)}
    return replace(column, labels=profile.labels, codes=np.array([indices.get(text) for text in profile.texts], float))


def _gathered(profiles: list[ColumnProfile]) -> tuple[list[RelatedColumn], set[int]]:
    """The choices that ticked columns make and the amounts that slots hold, and the columns that they use."""
    columns = []
    used: set[int] = set()
    by_column = {profile.column: profile for profile in profiles}
    for number, choice in enumerate(structures.find_ticked(profiles), 1):
        codes = np.argmax([np.asarray(ticked(by_column[column].texts)) for column in choice.options], axis=0)
        labels = list(choice.options.values())
        columns.append(RelatedColumn(choice.name or f"Choice {number}", "factor", labels=labels, codes=1.0 * codes))
        used.update(choice.options)
    if mixture := structures.find_slot_mixture([one for one in profiles if one.column not in used]):
        total = mixture.total if mixture.parts else None
        for name, amounts in mixture.amounts.items():
            columns.append(
                RelatedColumn(name, "factor", mixture.unit, numbers=amounts, compound=SHEET_MIXTURE, total=total)
            )
        used.update(mixture.columns)
    return columns, used


def _with_supports(table: RelatedTable, support: ColumnProfile, design: Design) -> RelatedTable:
    """Where the design has supports as elements, the one that a row names makes up the rest of its loadings."""
    namesakes = Namesakes(name for name in design.columns if design.in_compound(name))
    known = [name for name in map(namesakes.of, support.labels) if name]
    if not known or support.name not in table.columns or not table.columns.keys().isdisjoint(support.labels):
        return table
    compound = design.tops[known[0]]
    loadings = list(_mixture(table, design, compound))
    rest = (float(compound.total) - np.nansum([np.zeros(table.rows), *map(_values, loadings)], axis=0)).clip(0)
    columns = {name: column for name, column in table.columns.items() if name != support.name}
    for index, label in enumerate(support.labels):
        columns[label] = RelatedColumn(label, "factor", numbers=rest * (support.codes == index), compound=SHEET_MIXTURE)
    return replace(table, columns=columns)


def with_totals(table: RelatedTable, design: Design) -> RelatedTable:
    """With the total of each mixture that the table shows whole, so that fractions can meet percentages."""
    columns = dict(table.columns)
    matched = set(matching_of(table, design).columns.values())
    for compound in (group for group in design.groups if group.tag == "compound"):
        amounts = list(_mixture(table, design, compound))
        if not amounts or any(column.total for column in amounts) or not can_fill(compound, matched):
            continue
        sample = slice(None, None, max(1, table.rows // structures.SAMPLED_ROWS))
        total = structures.constant_sum(np.nan_to_num(np.column_stack([_values(one)[sample] for one in amounts])))
        if total in (1, 100):
            columns |= {column.name: replace(column, total=total) for column in amounts}
    return replace(table, columns=columns)


def _mixture(table: RelatedTable, design: Design, compound: Group) -> Iterator[RelatedColumn]:
    """The columns of a sheet that are this compound's elements, or that are unmatched metals."""
    matched = matching_of(table, design).columns
    elements = {member.name for member in compound.walk() if isinstance(member, Element)}
    for name, column in table.columns.items():
        if matched[name] in elements if name in matched else column.compound:
            yield column


def _values(column: RelatedColumn) -> Floats:
    assert column.numbers is not None
    return column.numbers


def _kept_rows(profiles: Sequence[ColumnProfile], roles: Mapping[int, str]) -> Flags:
    """Without the rows that the sheet itself marks as excluded or failed."""
    kept = np.ones(len(profiles[0].values), bool)
    for profile in profiles:
        if roles[profile.column] == "excluded":
            kept &= ~np.asarray(ticked(profile.texts))
        elif roles[profile.column] == "state":
            kept &= [text.casefold() not in _NO_RESULT for text in profile.texts]
    return kept


def _only(column: RelatedColumn, rows: Flags) -> RelatedColumn:
    numbers = None if column.numbers is None else column.numbers[rows]
    codes = None if column.codes is None else column.codes[rows]
    unread = np.flatnonzero(np.isin(np.flatnonzero(rows), column.unread)).tolist()
    return replace(column, numbers=numbers, codes=codes, unread=unread)
