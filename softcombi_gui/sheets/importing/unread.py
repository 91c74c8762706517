"""The columns that the design does not know: misspelt names, and what may be added to it."""

from difflib import get_close_matches
from functools import partial

from softcombi_gui.design.periodic import is_metal_compound
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.cells import folded
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.extending import with_column
from softcombi_gui.sheets.importing.headers import ColumnMatch, ask_which
from softcombi_gui.sheets.importing.questions import ADD, Question
from softcombi_gui.sheets.importing.vocabulary import Vocabulary
from softcombi_gui.sheets.numbers import NumberColumn
from softcombi_gui.sheets.profiling.profiles import profile_of
from softcombi_gui.sheets.units import name_and_unit
from softcombi_gui.wording import listed

IGNORE = "ignore"


def report_unread(context: ImportContext, vocabulary: Vocabulary, matches: list[ColumnMatch]) -> None:
    """Add the columns that the user asks for, question a misspelt name or a new element, and tell of the others."""
    table = context.table
    unread = [match for match in matches if match.is_free and any(table.texts(match.column))]
    if not unread:
        return
    taken = {match.name: match.column for match in matches}
    wanted = ("response", "factor", "covariate")
    missing = {folded(name): name for name, role in vocabulary.roles.items() if role in wanted and name not in taken}
    to_add = {table.column_named(str(label)): role for label, role in context.options.add.items()}
    has_new_rows = "id" not in taken or not table.filled(taken["id"]).all()
    for match in unread:
        stem = min([match.header, *(name for name, _ in name_and_unit(match.header))], key=len)
        if match.column in to_add:
            _add(context, match, to_add[match.column])
        elif len(unread) < 200 and (close := get_close_matches(folded(stem), missing, n=1, cutoff=0.8)):
            ask_which(context, match.column, f"It is much like '{missing[close[0]]}'.", [missing[close[0]]])
        elif has_new_rows and _is_new_element(context, vocabulary, match, stem) and _ask_to_add(context, match, stem):
            _add(context, match, "factor")
        else:
            context.unread.append(f"'{match.header}'" if match.header else f"column {match.letter}")
    if context.unread:
        context.remarks.append(f"Not in the design, and so not read: {listed(context.unread)}.")


def _add(context: ImportContext, match: ColumnMatch, role: str) -> None:
    if not context.can_extend:
        raise SoftCombiError("There is no campaign whose design could be added to.", "Add it to the design file.")
    profile = profile_of(context.table, match.column, context.options.answer("decimal") or "")
    context.extensions.append(partial(with_column, profile=profile, role=role))


def _is_new_element(context: ImportContext, vocabulary: Vocabulary, match: ColumnMatch, name: str) -> bool:
    """Whether it holds amounts of a metal that the mixture lacks, which would pass for more of the balance."""
    design = vocabulary.design
    has_metals = any(design.in_compound(factor) and is_metal_compound(factor) for factor in design.columns)
    if not (context.can_extend and has_metals and is_metal_compound(name)) or name == "Y":
        return False
    return bool((NumberColumn.of(context.table.columns[match.column]).values > 0).any())


def _ask_to_add(context: ImportContext, match: ColumnMatch, name: str) -> bool:
    question = Question(
        f"column {context.column_key(match.column)}",
        context.column_place(match.column),
        f"It seems to hold amounts of {name}, which the design does not have.",
        "Add it to the design, or the recipes are stored without it.",
        {ADD: "Add it to the design", IGNORE: "Do not read it"},
        suggested=ADD,
    )
    return context.ask(question, accepted=IGNORE) == ADD
