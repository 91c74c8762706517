"""Planning a change of design: what it means for the data, and what only the chemist can tell."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from softcombi_gui.campaign.revision.differences import consequences, differences
from softcombi_gui.campaign.revision.renames import sorted_renames
from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.campaign.state.columns import StoredColumn, roles_of
from softcombi_gui.campaign.state.migration import migrated, renamed
from softcombi_gui.campaign.state.replay import Action
from softcombi_gui.design.formula import Formula
from softcombi_gui.design.nodes.factors import Group
from softcombi_gui.design.tree import Design
from softcombi_gui.design.xml import to_xml
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.changes import Cell
from softcombi_gui.experiments.typed import factor_value
from softcombi_gui.wording import counted, listed

REMEDIES = {
    "value": 'Give it, as in --value "{name}=…" (values= in Python), with none for none.',
    "conversion": 'Give a formula of the old value x, as in --convert "{name}=x * 10" (conversions= in Python). '
    "Plain x keeps the numbers.",
}


class RevisionQuestion(NamedTuple):
    """What a revision must be told: a new factor's value so far, or how to convert a unit."""

    kind: Literal["value", "conversion"]
    name: str  # the key of its answer in `values` or `conversions`
    text: str


@dataclass(frozen=True)
class Revision:
    """What changing the design would do."""

    questions: tuple[RevisionQuestion, ...]
    remarks: tuple[str, ...]  # what changes, and what follows from it
    action: Action | None = field(repr=False)  # None while a question is open, or if nothing changes

    def require_answers(self, place: str) -> None:
        if self.questions:
            lines = [f"{ask.text} {REMEDIES[ask.kind].format(name=ask.name)}" for ask in self.questions]
            raise SoftCombiError("\n".join(lines), place=place)


def plan_revision(
    state: CampaignState,
    design: Design,
    renames: Mapping[str, str],
    values: Mapping[str, Any],
    conversions: Mapping[str, str],
) -> Revision:
    names, options = sorted_renames(state, design, renames)
    known = renamed({name: column for name, column in state.columns.items() if len(column.values)}, names)
    formulas = _formulas(design, known, conversions)
    filled = {name: _value(state, design, known, name, value) for name, value in values.items()}
    questions = [
        *_conversions_needed(state, design, known, names, formulas),
        *(ask for ask in _values_needed(state, design, known) if ask.name not in filled),
    ]
    formulas = {name: text for name, text in formulas.items() if text.strip() != "x"}
    remarks = differences(state.design, design, names, options)
    remarks += [
        f"The values of '{name}' become {text}, where x is the old value." for name, text in conversions.items()
    ]
    if questions or not (remarks or design != state.design):
        return Revision(tuple(questions), tuple(remarks), None)
    parts: dict[str, Any] = {"renames": names, "options": options, "conversions": formulas, "values": filled}
    remarks += consequences(state, migrated(state, design, **parts))
    action = {"kind": "revision", "summary": "Revised the design", "design": to_xml(design)} | parts
    return Revision((), tuple(remarks), action)


def _formulas(design: Design, known: Mapping[str, StoredColumn], conversions: Mapping[str, str]) -> dict[str, str]:
    """A formula for each column. That of a group holds for those of its elements that have none of their own."""
    roles = roles_of(design)
    found: dict[str, str] = {}
    convertible = [name for name in known if roles.get(name, "choice") != "choice" and not known[name].grades]
    for name, text in conversions.items():
        member = design.members.get(name)
        inside = [part.name for part in member.walk()] if isinstance(member, Group) else [name]
        if not (columns := [part for part in inside if part in convertible]):
            raise SoftCombiError(f"There are no numbers of '{name}' to convert.", suggest(name, convertible))
        if Formula(str(text)).names != ["x"]:
            raise SoftCombiError(f"The conversion of '{name}' is '{text}'.", "Write it with x, such as x + 273.15.")
        found |= {column: text for column in columns if column == name or column not in conversions}
    return found


def _value(state: CampaignState, design: Design, known: Mapping[str, StoredColumn], name: str, value: Any) -> Cell:
    roles = roles_of(design)
    lacking = [other for other in roles if other not in known or len(known[other].values) < len(state)]
    if name not in lacking:
        cause = f"'{name}' is not new, and keeps its values." if name in roles else f"The design has no '{name}'."
        raise SoftCombiError(cause, "Leave its value out." if name in roles else suggest(name, lacking))
    if roles[name] == "covariate":
        try:
            return factor_value(design, name, value)
        except SoftCombiError:
            return str(value)
    cell = factor_value(design, name, value)
    if roles[name] == "response" and cell is not None:
        raise SoftCombiError(f"'{name}' is a response, so it has to be measured.", "Load its values as results.")
    return StoredColumn.empty(design, name, roles[name]).absent if cell is None else cell


def _conversions_needed(
    state: CampaignState,
    design: Design,
    known: Mapping[str, StoredColumn],
    names: Mapping[str, str],
    answered: Mapping[str, str],
) -> Iterator[RevisionQuestion]:
    totals = {names.get(name, name): top.total for name, top in state.design.tops.items() if top.tag == "compound"}
    asked = {}
    for name, role in roles_of(design).items():
        if name not in known or name in answered or role == "choice":
            continue
        column = known[name]
        wanted = StoredColumn.empty(design, name, role)
        if all(column.cell(row) in (None, column.absent) for row in range(len(column.values))):
            continue
        top = design.tops[name] if wanted.mixed else None
        if column.unit and wanted.unit and column.unit != wanted.unit:
            whose = top.name if top and top.unit == wanted.unit else name
            asked[whose] = f"The unit of '{whose}' changes from {column.unit} to {wanted.unit}."
        elif top and totals.get(name, top.total) != top.total:
            asked.setdefault(top.name, f"The total of '{top.name}' changes from {totals[name]:f} to {top.total:f}.")
    for name, text in asked.items():
        yield RevisionQuestion("conversion", name, f"{text} How do the stored values convert?")


def _values_needed(
    state: CampaignState, design: Design, known: Mapping[str, StoredColumn]
) -> Iterator[RevisionQuestion]:
    """A new element of an old mixture, or a new member of an old selection, was simply absent."""
    if not len(state):
        return
    old_groups = {design.parents[name].name for name in design.columns if name in known}
    old_tops = {design.tops[name].name for name in design.columns if name in known}
    for name in design.columns:
        parent = design.parents[name]
        lacking = len(state) - (len(known[name].values) if name in known else 0)
        was_absent = design.tops[name].name in old_tops and (
            design.in_compound(name) or (parent.select is not None and parent.name in old_groups)
        )
        if lacking and not was_absent:
            unit = f" (in {unit})" if (unit := design.unit_of(name)) else ""
            text = f"What was '{name}'{unit} in the {counted(lacking, 'experiment')} that did not record it?"
            yield RevisionQuestion("value", name, text)
    # Without this question, a renamed response would silently leave the models with nothing to learn from.
    gone = [name for name in state.design.response_names if name in known and name not in design.response_names]
    for name in design.response_names if gone and state.history.usable.any() else ():
        if name not in known:
            olds = listed([f"'{old}'" for old in gone])
            yield RevisionQuestion(
                "value", name, f"The response '{name}' replaces {olds}. Rename it if it is the same."
            )
