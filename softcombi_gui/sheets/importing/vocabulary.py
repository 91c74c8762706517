"""The names that columns go by, and the ways in which a header may spell them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from softcombi_gui.design.reactor import PLACE_HEADERS
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.cells import folded
from softcombi_gui.sheets.layout import (
    EXCLUDED,
    at_least_header,
    below_detection_header,
    computed_columns,
    margin_header,
)
from softcombi_gui.sheets.units import name_and_unit, units_agree
from softcombi_gui.wording import with_unit

Role = Literal[
    "id", "factor", "response", "covariate", "state", "note", "excluded", "sample", "flag", "margin", "computed"
]
_OWN: dict[str, Role] = {"id": "id", "state": "state", "note": "note", EXCLUDED: "excluded", "sample": "sample"}
_SYNONYMS = {"status": "state", "exclude": EXCLUDED, "experiment id": "id"}
_SYNONYMS |= dict.fromkeys(("notes", "comment", "comments", "remark", "remarks"), "note")
MARGIN_WORDS = ("±", "+/-", "error", "err", "sd", "s.d.", "std", "stdev", "std dev", "σ", "uncertainty", "margin")


class Misfit(NamedTuple):
    """How a header differs from a name, the gravest first."""

    other_unit: bool = False
    synonym: bool = False
    respelt: bool = False
    added_unit: bool = False


class HeaderReading(NamedTuple):
    """One way to understand a header."""

    misfit: Misfit
    name: str
    unit: str


def margin_spellings(response: str) -> list[str]:
    """The headers of a column that has a response's error margins."""
    return [
        spelling
        for word in MARGIN_WORDS
        for spelling in (f"{response} {word}", f"{response} ({word})", f"{word} {response}")
    ]


class Vocabulary:
    """The names that a campaign's columns go by. `stated` is the user's own mapping."""

    def __init__(self, history: History, former_names: Mapping[str, str], stated: Mapping[str, str]) -> None:
        self.design = design = history.design
        self.roles: dict[str, Role] = dict.fromkeys([*computed_columns(design), *history.retired], "computed")
        self.roles |= dict.fromkeys(PLACE_HEADERS if history.places else (), "computed")
        self.roles |= _OWN
        self.roles |= dict.fromkeys(map(below_detection_header, design.response_names), "flag")
        self.roles |= dict.fromkeys(map(at_least_header, design.response_names), "flag")
        self.roles |= dict.fromkeys(map(margin_header, design.response_names), "margin")
        self.roles |= dict.fromkeys((covariate.name for covariate in design.covariates), "covariate")
        self.roles |= dict.fromkeys(design.columns, "factor")
        self.roles |= dict.fromkeys(design.response_names, "response")
        others = {other: name for other, name in {**_SYNONYMS, **former_names}.items() if name in self.roles}
        for name in design.response_names:
            others |= dict.fromkeys(margin_spellings(name), margin_header(name))
        self._names = others | {name: name for name in self.roles}
        self.stated = {header: self._target(name) for header, name in stated.items()}
        self._known: dict[str, list[HeaderReading]] = {
            with_unit(name, unit): [HeaderReading(Misfit(), name, unit)]
            for name in [*design.columns, *design.response_names]
            if (unit := design.unit_of(name))
        }

    @cached_property
    def targets(self) -> list[str]:
        """All that a column can be read as."""
        order = ("id", "response", "factor", "covariate", "state", "note", "excluded", "sample", "margin")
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

    def readings(self, header: str) -> list[HeaderReading]:
        if header in self.roles:
            return [HeaderReading(Misfit(), header, "")]
        if header not in self._known:
            found = self._known[header] = []
            for text, unit in [(header, ""), *name_and_unit(header)] if 0 < len(header) < 400 else []:
                for spelling in self._folded_names.get(folded(text), []):
                    name = self._names[spelling]
                    if not unit or name not in _OWN or self.roles[name] != _OWN[name]:
                        wanted = self.design.unit_of(name)
                        differences = not units_agree(unit, wanted), spelling != name, spelling != text.strip()
                        found.append(HeaderReading(Misfit(*differences, bool(unit and not wanted)), name, unit))
        return self._known[header]

    def roles_in(self, headers: list[str]) -> list[Role]:
        """The role of each name that these headers may stand for."""
        names = {self.stated.get(header, "") for header in headers}
        names |= {min(found).name for header in headers if (found := self.readings(header))}
        return [self.roles[name] for name in names if name]
