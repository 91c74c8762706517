"""Whether each part of a design makes sense. Whether the whole leaves a legal recipe is asked in `feasibility`."""

from collections.abc import Iterable, Iterator
from typing import Any

from softcombi_gui.design.dosing_checks import dosing_problems
from softcombi_gui.design.molecules import smiles_error
from softcombi_gui.design.nodes.factors import Choice, Element, Group
from softcombi_gui.design.nodes.results import Limit, Objective, Response
from softcombi_gui.design.nodes.rules import Allow, Clause, FormulaRule, Rule
from softcombi_gui.design.pairs import pair_problems
from softcombi_gui.design.problems import Problem
from softcombi_gui.design.reactor import reactor_problems
from softcombi_gui.design.tree import COST, Design
from softcombi_gui.errors import SoftCombiError, suggest

MOST_FACTORS = 1_000
MOST_RULES = 2_000
TAKEN_NAMES = ("id", "generation", "sample", "state", "note", "recipe")
PREDICTION_WORDS = ("predicted", "low", "high")
Problems = Iterator[Problem]


def problems_of(design: Design) -> list[Problem]:
    members = [member for group in design.groups for member in group.walk()]
    if len(design.factors) > MOST_FACTORS or len(design.rules) > MOST_RULES:
        cause = f"It has {len(design.factors):,} factors and {len(design.rules):,} rules."
        return [Problem.at(design, cause, f"Keep to {MOST_FACTORS:,} factors and {MOST_RULES:,} rules.")]
    named = [*members, *design.responses, *design.covariates]
    found = [*_repeats(named), *_outline(design)]
    for member in members:
        if isinstance(member, Element):
            found += _element(member, design.tops[member.name])
        else:
            found += _choice(member) if isinstance(member, Choice) else _group(member)
    for molecule in design.elements_and_options:
        if molecule.smiles and (error := smiles_error(molecule.smiles)):
            found.append(Problem.at(molecule, error.cause, error.remedy))
    for rule in design.rules:
        found += _rule(rule, design)
    for objective in design.objectives:
        found += _objective(objective, design)
    for response in design.responses:
        found += [*_grades(response), *_curve(response, design)]
    for bounded in (*design.responses, *design.limits):
        found += _bounds(bounded)
    if not found:
        found += [*dosing_problems(design), *_column_names(design, named), *reactor_problems(design)]
    return sorted(found, key=lambda problem: problem.line)


def _repeats(nodes: Iterable[Any]) -> Problems:
    seen = set()
    for node in nodes:
        if node.name in seen:
            yield Problem.at(node, f"The name '{node.name}' is used twice.", "Rename one of the two.")
        seen.add(node.name)


def _bounds(node: Any, needed: bool = False) -> Problems:
    if node.min is not None and node.max is not None and node.min > node.max:
        yield Problem.at(node, f"Its min, {node.min}, is above its max, {node.max}.", "Swap or correct them.")
    if needed and node.min is None and node.max is None:
        yield Problem.at(node, "It has neither min nor max.", "Give at least one.")


def _outline(design: Design) -> Problems:
    if not design.groups:
        yield Problem.at(design, "There is nothing to vary.", "Add a compound or a condition.")
    if not design.responses:
        yield Problem.at(design, "Nothing is measured.", "Add a response, such as Yield.")
    if any(objective.weight is not None for objective in design.objectives):
        for objective in design.objectives:
            if objective.weight is None:
                remedy = "Give every objective a weight, or none for a Pareto front."
                yield Problem.at(objective, "It has no weight, and another objective has one.", remedy)
    for limit in design.limits:
        if limit.response in design.known_names:
            yield from _limit(limit, Response(name=limit.response))
        elif limit.response not in design.response_names:
            remedy = _remedy_for_unknown(limit.response, [*design.response_names, *design.known_names])
            yield Problem.at(limit, f"There is no response '{limit.response}'.", remedy)
        else:
            yield from _limit(limit, design.responses[design.response_names.index(limit.response)])


def _remedy_for_unknown(name: str, known: list[str]) -> str:
    return "Give an element or a precursor a price." if name == COST else suggest(name, known)


def _limit(limit: Limit, response: Response) -> Problems:
    named = {"min": limit.min_grade, "max": limit.max_grade}
    for end, grade in named.items():
        if grade and not response.grades:
            remedy = "Write it like 12.5, with a decimal point and no unit."
            yield Problem.at(limit, f"{end} is '{grade[:40]}', which is not a number.", remedy)
        elif grade and grade not in response.grade_names:
            yield Problem.at(limit, f"{response.name} has no grade '{grade}'.", suggest(grade, response.grade_names))
    if limit.min is None and limit.max is None and not any(named.values()):
        yield from _bounds(limit, needed=True)
    elif all(named.values()) and limit.min is not None and limit.min == limit.max:
        yield Problem.at(limit, f"Its min, {limit.min_grade}, is above its max, {limit.max_grade}.", "Swap them.")


def _grades(response: Response) -> Problems:
    yield from _repeats(response.grades)
    if len(response.grades) == 1:
        yield Problem.at(response, "It has only one grade.", "List at least two, from worst to best.")
    if any(";" in name for name in response.grade_names):
        yield Problem.at(response, "The name of a grade cannot hold a semicolon.", "Rename the grade.")
    if response.grades and (response.curve or response.min is not None or response.max is not None):
        yield Problem.at(response, "A response in grades has no min, max or curve.", "Remove them, or the grades.")


def _curve(response: Response, design: Design) -> Problems:
    covariates = [covariate.name for covariate in design.covariates]
    curves = [other.name for other in design.responses if other.against]
    if response.against and response.of:
        yield Problem.at(response, "It has a curve of its own, and is derived from another.", "Remove against or of.")
    elif response.against and response.against not in covariates:
        remedy = "Add it as a covariate, with its unit."
        yield Problem.at(response, f"It is measured against '{response.against}', which is no covariate.", remedy)
    elif response.of and response.of not in curves:
        remedy = "Name a response that is measured against a covariate."
        yield Problem.at(response, f"'{response.of}' has no curve to derive it from.", remedy)
    elif not response.curve and (response.take != "mean" or response.at is not None):
        yield Problem.at(response, "It has no curve to take a value of.", "Give it against or of.")
    elif response.against and response.take == "decay":
        remedy = f"Add a second response, derived from the curve of '{response.name}'."
        yield Problem.at(response, "A rate of decay has another unit than its curve.", remedy)
    elif (response.take == "value") != (response.at is not None):
        yield Problem.at(response, "Only the value at a point has an at, and it needs one.", "Give both, or neither.")


def _group(group: Group) -> Problems:
    yield from _bounds(group)
    most = min(group.select or len(group.members), len(group.members))
    if not group.members:
        yield Problem.at(group, "It is empty.", "Add an element to it, or remove it.")
    elif group.select_min > most:
        yield Problem.at(
            group, f"select-min is {group.select_min}, but at most {most} can be present.", "Lower select-min."
        )
    if group.tag == "compound":
        for extra in [member for member in group.walk() if isinstance(member, Element) and member.balance][1:]:
            yield Problem.at(extra, f"'{group.name}' has a balance already.", "Keep one balance in a compound.")


def _element(element: Element, top: Group) -> Problems:
    mixed = top.tag == "compound"
    yield from _bounds(element)
    lowest = min(element.levels) if element.levels else element.min
    if element.levels is not None:
        if (element.min, element.max, element.step) != (None, None, None):
            yield Problem.at(
                element, "It has levels as well as min, max or step.", "Keep either the levels or the range."
            )
        if not element.levels or len(set(element.levels)) < len(element.levels):
            yield Problem.at(
                element, "Its levels are empty or repeat a value.", "List each value once, such as 700 750 775."
            )
    elif not mixed and (element.min is None or element.max is None):
        yield Problem.at(element, "A condition needs a range.", "Give min and max, or levels.")
    if mixed and min(lowest or 0, element.max or 0) < 0:
        yield Problem.at(element, "An amount in a compound cannot be negative.", "Start it at 0 or above.")
    if element.scale == "log" and (lowest or 0) <= 0:
        yield Problem.at(element, "A log scale cannot reach 0.", "Give it a min above 0.")
    if element.balance and not mixed:
        yield Problem.at(
            element, "Only a compound has a total to balance.", "Remove balance, or move it into a compound."
        )
    elif element.balance and (element.step or element.levels or element.scale == "log"):
        yield Problem.at(element, "A balance takes what remains, so it has no step, levels or scale.", "Remove them.")


def _choice(choice: Choice) -> Problems:
    yield from _repeats(choice.options)
    if not choice.options:
        yield Problem.at(choice, "It has no options.", "Add the options to choose from.")
    described = {descriptor.name for option in choice.options for descriptor in option.descriptors}
    for option in choice.options:
        yield from _repeats(option.descriptors)
        if missing := described - {descriptor.name for descriptor in option.descriptors}:
            yield Problem.at(
                option, f"It lacks the descriptor '{min(missing)}'.", "Give every option the same descriptors."
            )


def _formula_rule(rule: FormulaRule, design: Design) -> Problems:
    yield from _bounds(rule, needed=True)
    try:
        names = rule.parsed.names
    except SoftCombiError as error:
        yield Problem.at(rule, error.cause, error.remedy)
        return
    known = [name for name, member in design.members.items() if not isinstance(member, Choice)]
    for name in names:
        if name in design.response_names:
            yield Problem.at(rule, f"{name} is not known until it is measured.", "Use a limit for a response.")
        elif name not in known:
            yield Problem.at(rule, f"'{name}' in the formula is not an element or a group.", suggest(name, known))
    if not names:
        yield Problem.at(rule, "The formula is a constant.", "Use an element or a group in it.")


def _rule(rule: Rule, design: Design) -> Problems:
    if isinstance(rule, FormulaRule | Allow):
        yield from pair_problems(rule, design) if isinstance(rule, Allow) else _formula_rule(rule, design)
        return
    if not rule.terms:
        yield Problem.at(rule, "The rule names nothing.", "Add a term to it, or remove it.")
    if rule.tag != "forbid":
        yield from _bounds(rule, needed=True)
    for term in rule.terms:
        member = design.members.get(term.name)
        if member is None:
            yield Problem.at(term, f"The design has no member '{term.name}'.", suggest(term.name, design.members))
        elif isinstance(term, Clause):
            yield from _clause(term, member)
        elif isinstance(member, Choice):
            yield Problem.at(term, "A choice has no amount to add up or count.", "Name an element or a group.")
        elif rule.tag == "count" and term.factor != 1:
            yield Problem.at(term, "A count has no factors.", "Remove the factor, or use a linear rule.")


def _clause(clause: Clause, member: object) -> Problems:
    yield from _bounds(clause)
    if not isinstance(member, Choice):
        if clause.option is not None:
            yield Problem.at(clause, "Only a choice has options.", "Remove option, or narrow it with min and max.")
    elif clause.min is not None or clause.max is not None:
        yield Problem.at(clause, "A choice has no amount.", "Remove min and max, and name an option.")
    elif clause.option is not None and clause.option not in member.option_names:
        yield Problem.at(clause, f"It has no option '{clause.option}'.", suggest(clause.option, member.option_names))


def _objective(objective: Objective, design: Design) -> Problems:
    if objective.goal == "target" and objective.value is None:
        yield Problem.at(objective, "A target needs a value.", "Give the value to aim at.")
    elif objective.goal != "target" and objective.value is not None:
        yield Problem.at(objective, "Only a target has a value.", "Remove the value, or make the goal a target.")
    try:
        names = objective.parsed.names
    except SoftCombiError as error:
        yield Problem.at(objective, error.cause, error.remedy)
        return
    known = design.response_names + [factor.name for factor in design.factors if isinstance(factor, Element)]
    known += design.known_names
    for name in names:
        if name not in known:
            yield Problem.at(
                objective, f"'{name}' in the formula is not a response or an element.", _remedy_for_unknown(name, known)
            )
    if not names:
        yield Problem.at(objective, "The formula is a constant.", "Use a response in it.")


def _column_names(design: Design, named: list[Any]) -> Problems:
    """Names head the columns of a sheet, so none may look like another column."""
    taken = {*TAKEN_NAMES, *(f"{word} {name}" for word in PREDICTION_WORDS for name in design.outcome_names)}
    for node in named:
        if node.name in taken:
            yield Problem.at(node, f"Sheets have a column '{node.name}' of their own.", "Choose another name.")
    taken |= {*design.known_names, *(node.name for node in named)}
    for index, (objective, name) in enumerate(zip(design.objectives, design.objective_names, strict=True)):
        is_response = name in (*design.response_names, *design.known_names) and objective.parsed.bare_name == name
        if name in design.objective_names[:index] or (name in taken and not is_response):
            yield Problem.at(
                objective, f"The name '{name}' is in use already.", "Give the objective a name of its own."
            )
