"""A revision in sentences: how two designs differ, and what follows for the experiments."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.campaign.state.columns import roles_of
from softcombi_gui.campaign.state.migration import arithmetic
from softcombi_gui.design.nodes.factors import Choice, Precursor
from softcombi_gui.design.nodes.results import Grade
from softcombi_gui.design.nodes.rules import Rule
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.wording import counted, listed

NOT_SETTINGS = {"name", "tag", "members", "options"}


def differences(
    old: Design, new: Design, names: Mapping[str, str], options: Mapping[str, Mapping[str, str]]
) -> list[str]:
    before = {names.get(name, name): node for name, node in _named(old).items()}
    now = _named(new)
    lines = [f"'{was}' is now called '{name}'." for was, name in names.items()]
    added = [name for name in roles_of(new) if name not in before]
    retired = [name for name in roles_of(old) if names.get(name, name) not in now]
    if added:
        lines.append(f"New: {_quoted(added)}.")
    if retired:
        lines.append(f"Retired, with the data kept: {_quoted(retired)}.")
    for name in [name for name in now if name in before]:
        was = before[name]
        node = now[name]
        settings = [key for key in type(node).model_fields if key not in NOT_SETTINGS and key != "line"]
        pairs = {key: (getattr(was, key, None), getattr(node, key)) for key in settings}
        changed = [f"{key.replace('_', '-')} from {_text(a)} to {_text(b)}" for key, (a, b) in pairs.items() if a != b]
        if isinstance(was, Choice) and isinstance(node, Choice):
            changed += _options(was, node, options.get(name, {}))
        if changed:
            lines.append(f"'{name}': {'; '.join(changed)}.")
    aims = _aims(new, {}, {})
    return lines + [line for line, meaning in _aims(old, names, options).items() if meaning != aims[line]]


def _aims(design: Design, names: Mapping[str, str], options: Mapping[str, Mapping[str, str]]) -> dict[str, list[Any]]:
    """The rules, objectives and limits in terms of the new names, each under what to say if it differs."""
    rules = [_renamed_rule(rule, names, options) for rule in design.rules]
    objectives = [(aim.goal, aim.value, aim.weight, arithmetic(aim.formula, names)) for aim in design.objectives]
    limits = [(names.get(limit.response, limit.response), limit.min, limit.max) for limit in design.limits]
    return {
        "The rules change.": rules,
        "The reactor changes.": list(design.reactors),
        "The objective changes.": objectives,
        "The limits change.": limits,
    }


def _renamed_rule(rule: Rule, names: Mapping[str, str], options: Mapping[str, Mapping[str, str]]) -> dict[str, Any]:
    said = rule.model_dump()
    for term in said.get("terms", ()):
        term["name"] = names.get(term["name"], term["name"])
        term["option"] = options.get(term["name"], {}).get(term.get("option"), term.get("option"))
    if "formula" in said:
        said["formula"] = arithmetic(said["formula"], names)
    for side in ("first", "second") if "pairs" in said else ():
        said[side] = names.get(said[side], said[side])
        for pair in said["pairs"]:
            pair[side] = options.get(said[side], names).get(pair[side], pair[side])
    return said


def consequences(before: CampaignState, after: CampaignState) -> list[str]:
    history = after.history
    lines = []
    if (pending := history.states == "pending").any():
        from softcombi_gui.search.moves import is_legal

        outside = history.ids[pending][~is_legal(compile_design(after.design), history.planned[pending])]
        if len(outside):
            count = counted(len(outside), "pending experiment")
            lines.append(f"Outside the new design: {count} ({listed(list(outside))}). Run or withdraw them.")
    if (lost := len(before.history.ranking) - len(history.ranking)) > 0:
        lines.append(f"The new objective cannot be worked out for {counted(lost, 'result')}: a response is missing.")
    return lines


def _named(design: Design) -> dict[str, Any]:
    recorded: list[Any] = [*design.responses, *design.covariates]
    return {**design.members, **{node.name: node for node in recorded}}


def _options(old: Choice, new: Choice, renames: Mapping[str, str]) -> list[str]:
    before = [renames.get(option, option) for option in old.option_names]
    parts = [f"'{was}' is now called '{option}'" for was, option in renames.items()]
    if added := [option for option in new.option_names if option not in before]:
        parts.append(f"{_quoted(added)} added")
    if retired := [option for option in before if option not in new.option_names]:
        parts.append(f"{_quoted(retired)} retired")
    olds = dict(zip(before, old.options, strict=True))
    kept = [(olds[option.name], option) for option in new.options if option.name in olds]
    if redrawn := [option.name for was, option in kept if was.smiles != option.smiles]:
        parts.append(f"the structure of {_quoted(redrawn)} changes")
    for was, option in kept:
        if was.hunch != option.hunch:
            parts.append(f"hunch on '{option.name}' from {_text(was.hunch)} to {_text(option.hunch)}")
    return parts


def _quoted(names: Iterable[str]) -> str:
    return listed([f"'{name}'" for name in names], most=12)


def _text(value: object) -> str:
    if isinstance(value, Grade):
        return value.name
    if isinstance(value, Precursor):
        given = value.model_dump(exclude_defaults=True, exclude={"formula"})
        return ", ".join([value.formula, *(f"{key} {_text(part)}" for key, part in given.items())])
    if isinstance(value, tuple):
        return " ".join(map(_text, value)) or "none"
    if isinstance(value, bool):
        return str(value).lower()
    return "none" if value in (None, "") else f"{value:f}" if isinstance(value, Decimal) else str(value)
