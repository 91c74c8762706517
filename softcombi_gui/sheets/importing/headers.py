"""Which column of a table holds what."""

from itertools import pairwise
from typing import NamedTuple

from softcombi_gui.sheets.formats.worksheet import column_letters
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.questions import ADD, Question
from softcombi_gui.sheets.importing.vocabulary import MARGIN_WORDS, Misfit, Vocabulary
from softcombi_gui.sheets.layout import margin_header
from softcombi_gui.sheets.units import name_and_unit


class ColumnMatch(NamedTuple):
    """A column of a table, and the name in the design that it is read as."""

    column: int
    header: str
    name: str  # empty for a column that is not read
    unit: str = ""  # as the header gives it
    part_of: str = ""  # for a column that is read together with others, such as a slot
    is_settled: bool = False  # whether it is known to be unread, as when the user has said so

    @property
    def is_free(self) -> bool:
        """Whether nothing is known of it yet."""
        return not (self.name or self.part_of or self.is_settled)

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
    further_notes = []
    settled = set(stated)
    for (misfit, name, unit), column in sorted((one, column) for column, found in readings.items() for one in found):
        if column in settled or name in stated.values():
            continue
        match = ColumnMatch(column, table.headers[column], name, unit)
        if name not in taken:
            rivals = {other.name for other in readings[column] if other.misfit == misfit} - set(stated.values())
            # If several headers differ in case from the design, case tells nothing: `co` may be Co or CO.
            if len(rivals if recased > 1 and not unit else rivals - set(taken)) > 1:
                ask_which(context, column, f"It could be {' or '.join(sorted(rivals))}.", sorted(rivals))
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
            elif any(ours) and ours != theirs and vocabulary.roles[name] == "note":
                further_notes.append(match)
            elif any(ours) and ours != theirs and vocabulary.roles[name] != "computed":
                ask_which(context, column, f"Column {first.letter} is {name} too.", [name])
        settled.add(column)
    matches = [
        ColumnMatch(column, header, "", is_settled=column in settled) for column, header in enumerate(table.headers)
    ]
    for match in [*(match for _, match in taken.values()), *further_notes]:
        matches[match.column] = match
    for column, name in stated.items():
        units = [unit for _, unit in name_and_unit(table.headers[column])]
        matches[column] = ColumnMatch(column, table.headers[column], name, "".join(units[:1]), is_settled=True)
    if len(notes := [match for match in matches if match.name == "note"]) > 1:
        for note in notes:
            matches[note.column] = note._replace(name="", part_of="note")
    for before, match in pairwise(list(matches)):
        margin = margin_header(before.name)
        is_margin = match.is_free and match.header.casefold() in MARGIN_WORDS
        if is_margin and vocabulary.roles.get(margin) == "margin" and margin not in {*taken, *stated.values()}:
            matches[match.column] = match._replace(name=margin)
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
        if answer not in (None, ADD):
            name = str(answer) if answer in vocabulary.targets else ""
        if name is not None:
            found[column] = name if name == "note" or name not in found.values() else ""
    return found


def ask_which(context: ImportContext, column: int, cause: str, names: list[str]) -> None:
    """Ask which of these names a column is."""
    choices = {name: f"Read it as {name}" for name in names} | {"ignore": "Do not read it"}
    key = f"column {context.column_key(column)}"
    context.ask(
        Question(
            key,
            context.column_place(column),
            cause,
            "Say what it holds, or rename it.",
            choices,
            suggested=names[0] if len(names) == 1 else "",
        )
    )
