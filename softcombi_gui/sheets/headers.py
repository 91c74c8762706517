"""Which column of a table holds what."""

import re
import unicodedata
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cached_property
from typing import Literal, NamedTuple

from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.layout import EXCLUDED, below_name, computed_names
from softcombi_gui.sheets.questions import Enquiry, Question
from softcombi_gui.sheets.units import name_and_unit, units_agree
from softcombi_gui.sheets.worksheet import letters
from softcombi_gui.wording import listed

Role = Literal["id", "factor", "response", "covariate", "state", "note", "excluded", "sample", "below", "computed"]
_OWN: dict[str, Role] = {"id": "id", "state": "state", "note": "note", EXCLUDED: "excluded", "sample": "sample"}
_SYNONYMS = {"status": "state", "exclude": EXCLUDED, "experiment id": "id"}
_SYNONYMS |= dict.fromkeys(("notes", "comment", "comments", "remark", "remarks"), "note")


class Reading(NamedTuple):
    """One way to understand a header. A lower rank is a closer fit."""

    rank: tuple[bool, ...]
    name: str
    unit: str


class Match(NamedTuple):
    column: int
    header: str
    name: str  # empty for a column that is not read
    unit: str = ""  # as the header gives it

    @property
    def letter(self) -> str:
        return letters(self.column)


def folded(text: str) -> str:
    """Text without what people vary freely: case, spaces, dashes and subscripts."""
    return re.sub(r"[\s_\-‐–−\u200b]", "", unicodedata.normalize("NFKC", text).casefold())


class Vocabulary:
    """The names that a campaign's columns go by. `stated` is the user's own mapping."""

    def __init__(self, history: History, former_names: Mapping[str, str], stated: Mapping[str, str]) -> None:
        self.design = design = history.design
        self.roles: dict[str, Role] = dict.fromkeys([*computed_names(design), *history.retired], "computed")
        self.roles |= _OWN
        self.roles |= dict.fromkeys(map(below_name, design.response_names), "below")
        self.roles |= dict.fromkeys((covariate.name for covariate in design.covariates), "covariate")
        self.roles |= dict.fromkeys(design.columns, "factor")
        self.roles |= dict.fromkeys(design.response_names, "response")
        others = {other: name for other, name in {**_SYNONYMS, **former_names}.items() if name in self.roles}
        self._names = others | {name: name for name in self.roles}
        self.stated = {header: self._target(name) for header, name in stated.items()}
        self._known: dict[str, list[Reading]] = {}

    @cached_property
    def targets(self) -> list[str]:
        """All that a column can be read as."""
        order = ("id", "response", "factor", "covariate", "state", "note", "excluded", "sample")
        return [name for wanted in order for name, role in self.roles.items() if role == wanted]

    @cached_property
    def _folded_names(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for spelling in self._names:
            found.setdefault(folded(spelling), []).append(spelling)
        return found

    def _target(self, name: str) -> str:
        if name and name not in self.targets:
            raise SoftCombiError(f"A column cannot be read as '{name}'.", suggest(name, self.targets))
        return name

    def readings(self, header: str) -> list[Reading]:
        if header in self.roles:
            return [Reading((), header, "")]
        if header not in self._known:
            found = self._known[header] = []
            for text, unit in [(header, ""), *name_and_unit(header)] if 0 < len(header) < 400 else []:
                for spelling in self._folded_names.get(folded(text), []):
                    name = self._names[spelling]
                    if not unit or name not in _OWN or self.roles[name] != _OWN[name]:
                        wanted = self.design.unit_of(name)
                        rank = (not units_agree(unit, wanted), spelling != name, spelling != text.strip())
                        found.append(Reading((*rank, bool(unit and not wanted)), name, unit))
        return self._known[header]

    def roles_in(self, headers: list[str]) -> list[Role]:
        """The role of each name that these headers may stand for."""
        names = {self.stated.get(header, "") for header in headers}
        names |= {min(found).name for header in headers if (found := self.readings(header))}
        return [self.roles[name] for name in names if name]


def match_columns(enquiry: Enquiry, vocabulary: Vocabulary) -> list[Match]:
    """What each column is read as. The closest fit has a name first, so that `CO` never takes the place of `Co`."""
    headers = enquiry.table.headers
    stated = _stated(enquiry, vocabulary)
    matches = [Match(column, header, stated.get(column, "")) for column, header in enumerate(headers)]
    taken = {name: ((), column) for column, name in stated.items()}
    candidates = sorted(
        (reading, column)
        for column, header in enumerate(headers)
        if column not in stated
        for reading in vocabulary.readings(header)
    )
    settled = set(stated)
    for (rank, name, unit), column in candidates:
        if column in settled:
            continue
        if name not in taken or vocabulary.roles[name] == "computed":
            rivals = {other.name for other in vocabulary.readings(headers[column]) if other.rank == rank} - set(taken)
            if len(rivals) > 1:
                _ask_which(enquiry, column, f"It could be {' or '.join(sorted(rivals))}.", sorted(rivals))
            else:
                matches[column], taken[name] = Match(column, headers[column], name, unit), (rank, column)
            settled.add(column)
        elif taken[name][1] in stated:
            continue
        elif vocabulary.roles[name] == "response" and not any(enquiry.table.texts(taken[name][1])):
            matches[taken[name][1]] = matches[taken[name][1]]._replace(name="")
            matches[column], taken[name] = Match(column, headers[column], name, unit), (rank, column)
            settled.add(column)
        elif rank == taken[name][0]:
            if any(enquiry.table.texts(column)) and enquiry.table.texts(column) != enquiry.table.texts(taken[name][1]):
                _ask_which(enquiry, column, f"Column {letters(taken[name][1])} is {name} too.", [name])
            settled.add(column)
    for column, name in stated.items():
        units = [unit for _, unit in name_and_unit(headers[column])]
        matches[column] = Match(column, headers[column], name, units[0] if units and name else "")
    _left_over(enquiry, vocabulary, [match for match in matches if match.column not in settled], set(taken))
    return matches


def _stated(enquiry: Enquiry, vocabulary: Vocabulary) -> dict[int, str]:
    """The columns that the user has named, or has answered a question about."""
    found, headers = {}, enquiry.table.headers
    if not vocabulary.stated and not enquiry.options.answers:
        return {}
    for column, header in enumerate(headers):
        letter = letters(column) if letters(column) not in headers else None
        answer = enquiry.options.answer(f"column {enquiry.column_key(column)}")
        name = vocabulary.stated.get(header, vocabulary.stated.get(letter or "\0"))
        if answer is not None:
            name = answer if answer in vocabulary.targets else ""
        if name is not None:
            found[column] = name if name not in found.values() else ""
    return found


def _ask_which(enquiry: Enquiry, column: int, cause: str, names: list[str]) -> None:
    choices = {name: f"Read it as {name}" for name in names} | {"ignore": "Do not read it"}
    key = f"column {enquiry.column_key(column)}"
    enquiry.ask(Question(key, enquiry.column_place(column), cause, "Say what it holds, or rename it.", choices))


def _left_over(enquiry: Enquiry, vocabulary: Vocabulary, unread: list[Match], taken: set[str]) -> None:
    """Ask about a column that looks like a misspelt name, and tell of the others."""
    unread = [match for match in unread if any(enquiry.table.texts(match.column))]
    if not unread:
        return
    wanted = ("response", "factor", "covariate")
    missing = {folded(name): name for name, role in vocabulary.roles.items() if role in wanted and name not in taken}
    for column, header, *_ in unread:
        stem = min([header, *(name for name, _ in name_and_unit(header))], key=len)
        if len(unread) < 200 and (close := get_close_matches(folded(stem), missing, n=1, cutoff=0.8)):
            _ask_which(enquiry, column, f"It is much like '{missing[close[0]]}'.", [missing[close[0]]])
        else:
            enquiry.unread.append(f"'{header}'" if header else f"column {letters(column)}")
    if enquiry.unread:
        enquiry.remarks.append(f"Not in the design, and so not read: {listed(enquiry.unread)}.")
