"""Which column of a table holds what."""

from difflib import get_close_matches
from typing import NamedTuple

from softcombi_gui.sheets.formats.worksheet import column_letters
from softcombi_gui.sheets.importing.questions import ImportContext, Question
from softcombi_gui.sheets.importing.vocabulary import Misfit, Vocabulary, folded
from softcombi_gui.sheets.units import name_and_unit
from softcombi_gui.wording import listed


class ColumnMatch(NamedTuple):
    """A column of a table, and the name in the design that it is read as."""

    column: int
    header: str
    name: str  # empty for a column that is not read
    unit: str = ""  # as the header gives it

    @property
    def letter(self) -> str:
        return column_letters(self.column)


def match_columns(context: ImportContext, vocabulary: Vocabulary) -> list[ColumnMatch]:
    """What each column is read as. Greedy, closest spelling first, so `CO` never takes the place of `Co`."""
    table = context.table
    stated = _stated(context, vocabulary)
    readings = {
        column: vocabulary.readings(header) for column, header in enumerate(table.headers) if column not in stated
    }
    recased = sum(min(found).misfit.respelt for found in readings.values() if found)
    taken: dict[str, tuple[Misfit, ColumnMatch]] = {}
    settled = set(stated)
    for (misfit, name, unit), column in sorted((one, column) for column, found in readings.items() for one in found):
        if column in settled or name in stated.values():
            continue
        match = ColumnMatch(column, table.headers[column], name, unit)
        if name not in taken:
            rivals = {other.name for other in readings[column] if other.misfit == misfit} - set(stated.values())
            # If several headers differ in case from the design, case tells nothing: `co` may be Co or CO.
            if len(rivals if recased > 1 and not unit else rivals - set(taken)) > 1:
                _ask_which(context, column, f"It could be {' or '.join(sorted(rivals))}.", sorted(rivals))
            else:
                taken[name] = misfit, match
        else:
            best, first = taken[name]
            theirs = table.texts(first.column)
            ours = table.texts(column)
            if vocabulary.roles[name] == "response" and not (any(theirs) or misfit.other_unit or misfit.added_unit):
                taken[name] = misfit, match
            elif misfit != best:
                continue
            elif any(ours) and ours != theirs and vocabulary.roles[name] != "computed":
                _ask_which(context, column, f"Column {first.letter} is {name} too.", [name])
        settled.add(column)
    matches = [ColumnMatch(column, header, "") for column, header in enumerate(table.headers)]
    for _, match in taken.values():
        matches[match.column] = match
    for column, name in stated.items():
        units = [unit for _, unit in name_and_unit(table.headers[column])]
        matches[column] = ColumnMatch(column, table.headers[column], name, units[0] if units else "")
    unread = [match for match in matches if match.column not in settled]
    _report_unread(context, vocabulary, unread, {*taken, *stated.values()})
    return matches


def _stated(context: ImportContext, vocabulary: Vocabulary) -> dict[int, str]:
    """The columns that the user has named, or has answered a question about."""
    found: dict[int, str] = {}
    headers = context.table.headers
    if not vocabulary.stated and not context.options.answers:
        return {}
    for column, header in enumerate(headers):
        letter = column_letters(column) if column_letters(column) not in headers else None
        answer = context.options.answer(f"column {context.column_key(column)}")
        name = vocabulary.stated.get(header, vocabulary.stated.get(letter or "\0"))
        if answer is not None:
            name = answer if answer in vocabulary.targets else ""
        if name is not None:
            found[column] = name if name not in found.values() else ""
    return found


def _ask_which(context: ImportContext, column: int, cause: str, names: list[str]) -> None:
    choices = {name: f"Read it as {name}" for name in names} | {"ignore": "Do not read it"}
    key = f"column {context.column_key(column)}"
    context.ask(Question(key, context.column_place(column), cause, "Say what it holds, or rename it.", choices))


def _report_unread(context: ImportContext, vocabulary: Vocabulary, unread: list[ColumnMatch], taken: set[str]) -> None:
    """Ask about a column that looks like a misspelt name, and tell of the others."""
    unread = [match for match in unread if any(context.table.texts(match.column))]
    if not unread:
        return
    wanted = ("response", "factor", "covariate")
    missing = {folded(name): name for name, role in vocabulary.roles.items() if role in wanted and name not in taken}
    for column, header, *_ in unread:
        stem = min([header, *(name for name, _ in name_and_unit(header))], key=len)
        if len(unread) < 200 and (close := get_close_matches(folded(stem), missing, n=1, cutoff=0.8)):
            _ask_which(context, column, f"It is much like '{missing[close[0]]}'.", [missing[close[0]]])
        else:
            context.unread.append(f"'{header}'" if header else f"column {column_letters(column)}")
    if context.unread:
        context.remarks.append(f"Not in the design, and so not read: {listed(context.unread)}.")
