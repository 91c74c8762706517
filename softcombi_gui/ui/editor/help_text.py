"""The editor's help texts, and its rules and problems put into words."""

import re
from dataclasses import replace

from softcombi_gui.design.problems import Problem
from softcombi_gui.design.reactor import ROLE_WORDS
from softcombi_gui.ui.editor.items import Item

TAG_HELP = {
    "compound": "A mixture whose elements add up to a fixed total. They may be grouped in sections and subsections.",
    "section": "The first level of groups in a compound, such as the promoters. Bound their sum or their number.",
    "subsection": "The second level of groups in a compound, such as the alkali metals among the promoters.",
    "condition": "Settings and choices that vary independently. Group them, if you wish, in types and subtypes.",
    "type": "The first level of groups in a condition, such as heat treatment. It may be left out as a whole.",
    "subtype": "The second level of groups in a condition, such as calcination within heat treatment.",
    "element": "An amount in a compound: of a metal, an oxide, a support or any other component.",
    "setting": "A number that is set independently of the others, such as a temperature or a time.",
    "choice": "One of several named options, such as the method of preparation.",
    "option": "One of the things that a choice can be.",
    "descriptor": "A number that describes each option, such as surface area, so that alike options inform each other.",
    "response": "What the lab measures in each experiment.",
    "objective": "What a good catalyst does. Several objectives with no weights give their best trade-offs.",
    "limit": "What a useful catalyst must reach, such as a selectivity of at least 80. With prices, also its Cost.",
    "reactor": "State it once, and every sheet gives each experiment its run, its block, and its channel or well.",
    "covariate": "Recorded but not chosen, such as the reactor channel. Its effect is kept apart from the recipe's.",
}
LEVEL_TITLES = {
    "section": "Section: elements of a compound, such as the promoters",
    "subsection": "Subsection: a part of a section",
    "type": "Type: settings of a condition, such as heat treatment",
    "subtype": "Subtype: a part of a type",
}
_HELP = {
    "name": "What it is called here, in sheets and in plots.",
    "min": "The lowest value while it is present. For a group, the lowest sum of its elements.",
    "max": "The highest value while it is present. For a group, the highest sum of its elements.",
    "step": "The finest difference that you can make in the lab. Or list the only values allowed: 700 750 775.",
    "levels": "The only values allowed, with spaces between them, in place of min, max and step.",
    "unit": "Shown in sheets and plots. An element with none has its compound's.",
    "total": "What the amounts of the compound's elements add up to, exactly.",
    "select": "The most members of this group that one recipe may have. Empty: all of them.",
    "select-min": "The fewest members of this group that a recipe must have.",
    "optional": "It may be left out of a recipe. Its min and max then hold only when it is there.",
    "tolerance": "How far it may stray either way from what was set, in its unit. The safe window allows for it.",
    "scale": "Explore by factors of ten, for a value such as 0.01 to 100.",
    "shared-by": "So many consecutive experiments have the same value, as in one furnace load.",
    "reactor": "Whether a block or a whole run has one value of it, or every catalyst is tested at each of its levels.",
    "block": "How many channels or wells share a heater. On a plate they are counted along the rows.",
    ("rule", "formula"): "Arithmetic on elements and groups, such as Pt * Temperature. Put [brackets] around spaces.",
    ("rule", "min"): "The lowest value that the formula may have.",
    ("rule", "max"): "The highest value that the formula may have.",
    "symbol": "Its chemical formula, where its name is not one: CeO2 for Ceria.",
    "balance": "It has no step of its own, and takes what remains of the compound's total.",
    "stage": "These settings can change without making a new sample, so one catalyst can be tested several times.",
    "precursor": "The salt that is dosed for it. Pick a usual one, or type the formula on the bottle: Cu(NO3)2.3H2O.",
    "purity": "Of the precursor, in %. More of it is weighed to make up for the rest.",
    "molarity": "For a stock solution, the moles of the precursor in a litre. The sheet then gives microlitres.",
    "content": "The wt% of metal on the certificate, for a salt whose water is unknown, such as RuCl3·xH2O.",
    "precursor-price": "Of a gram of the precursor, or a mL of its stock. Cost can then be an objective or a limit.",
    "price": "Of a gram of the element itself, such as a support. Cost can then be an objective or a limit.",
    "pore-volume": "Of a support, in mL/g. The sheet then gives the water that fills its pores.",
    "molar-mass": "Its molar mass, if it has no formula and the amounts are moles.",
    "goal": "Whether higher is better, lower is better, or a target value is best.",
    "formula": "A response, or arithmetic on responses and elements: Conversion * Selectivity / 100.\n"
    "Use + - * / ** min max abs log exp sqrt, and [square brackets] around a name with spaces.",
    "weight": "How much it counts among several objectives. With no weights, you get the best trade-offs.",
    "response": "The measurement that must stay within these bounds.",
    "grades": "For a result in words: all of them from worst to best, such as fail, pass.",
    "against": "For a result that is a curve: the covariate, such as time on stream, that its points are measured at.",
    "of": "For a result that is derived from the curve of another response: that response.",
    "take": "Which number is taken of the curve. A rate of decay is the k of exp(-k·t).",
    "at": "The point of the curve at which its value is taken.",
    "smiles": "Its structure, from which the model tells which molecules are alike. Or type a common name.",
    "hunch": "What you expect of it. That shapes the first generations, and results overrule it.",
    "reach": "The range that remains once the total, the groups and the rules are all obeyed.",
    ("response", "min"): "The lowest value that is physically possible. A result below it is questioned.",
    ("response", "max"): "The highest value that is physically possible. A result above it is questioned.",
    ("limit", "min"): "A useful catalyst reaches at least this.",
    ("limit", "max"): "A useful catalyst does not exceed this.",
    ("objective", "value"): "The value to aim at, when the goal is a target.",
    ("descriptor", "value"): "This option's value of the descriptor.",
}
TAKES = {"": "Mean", "last": "Last point", "highest": "Highest point", "value": "Value at", "decay": "Rate of decay"}
HUNCHES = {"": "None", "promising": "Promising", "unlikely": "Unlikely"}
GOALS = {"maximize": "Maximise", "minimize": "Minimise", "target": "Aim at a target"}
_BLANK = "…"
# The file's words in a problem, and what the editor calls those fields.
_FIELDS = {
    "molar-mass": "molar mass (g/mol)",
    "pore-volume": "Pores",
    "select-min": "Fewest members",
    "select": "Most members",
    "shared-by": "Shared by",
}
_FIELD = re.compile(rf"(?<![\w'])({'|'.join(_FIELDS)})(?![\w'])")


def help_for(tag: str, attribute: str) -> str:
    return _HELP.get((tag, attribute)) or _HELP.get(attribute, "")


def bounds_text(low: str, high: str) -> str:
    if low and high:
        return f"exactly {low}" if low == high else f"{low} to {high}"
    if low:
        return f"at least {low}"
    return f"at most {high}" if high else ""


def badges(item: Item) -> str:
    """What a row says that has no column of its own."""
    found = {
        "balance": item["balance"],
        "optional": item["optional"],
        "log": item["scale"] == "log",
        "test stage": item["stage"] == "test",
        f"shared by {item['shared-by']}": item["shared-by"],
        ROLE_WORDS.get(item["reactor"], ""): item["reactor"],
        item["symbol"]: item["symbol"],
        item["hunch"]: item["hunch"],
        "structure": item["smiles"],
    }
    return " · ".join(badge for badge, shown in found.items() if shown)


def rule_sentence(rule: Item) -> str:
    """A rule in words, such as "Never Charcoal with Co-precipitation"."""
    bounds = bounds_text(rule["min"], rule["max"]) or _BLANK
    if rule.tag == "forbid":
        clauses = sorted(rule.children, key=lambda clause: clause.tag == "absent")
        parts = [f"{'with' if clause.tag == 'present' else 'without'} {_clause(clause)}" for clause in clauses]
        first, *rest = parts or [_BLANK]
        text = f"Never {first.removeprefix('with ')} {' and '.join(rest)}".strip()
    elif rule.tag == "count":
        names = ", ".join(term.name or _BLANK for term in rule.children) or _BLANK
        text = f"Use {bounds} of {names}"
    elif rule.tag == "allow":
        pairs = ", ".join(f"{pair['first']} with {pair['second']}" for pair in rule.children)
        text = f"Of {rule['first'] or _BLANK} and {rule['second'] or _BLANK}, only {pairs or _BLANK}"
    else:
        terms = rule["formula"] or " ".join(map(_term, rule.children)).removeprefix("+ ") or _BLANK
        text = f"Keep {terms} {'from ' if ' to ' in bounds else ''}{bounds}"
    return f"{rule.name}: {text}" if rule.name else text


def _clause(clause: Item) -> str:
    bounds = bounds_text(clause["min"], clause["max"])
    return clause["option"] or f"{clause.name or _BLANK} {bounds}".strip()


def _term(term: Item) -> str:
    size = term["factor"].lstrip("+-")
    sign = "−" if term["factor"].startswith("-") else "+"
    coefficient = "" if size in ("", "1") else f"{size} × "
    return f"{sign} {coefficient}{term.name or _BLANK}"


def reworded(problem: Problem, item: Item) -> Problem:
    """The problem in terms of what is on the screen."""
    if item.tag in ("present", "absent", "term") and not item.name:
        return replace(problem, cause="A line of it is still blank.", remedy="Choose a name there, or take it out.")
    if (item.tag == "rule" and not item["formula"]) or (item.tag == "allow" and not (item["first"] and item["second"])):
        return replace(problem, cause="It is still blank.", remedy="Fill it in, or remove it.")
    cause, remedy = (_FIELD.sub(lambda word: _FIELDS[word[0]], text) for text in (problem.cause, problem.remedy))
    if item.kind == "setting":
        cause = cause.replace("A condition needs", "A setting needs")
    return replace(problem, cause=cause, remedy=remedy)


def problem_prefix(item: Item) -> str:
    """The item's place, such as "Rule 2: ", to put before one of its problems."""
    rule = next((holder for holder in item.lineage() if holder.parent and holder.parent.tag == "rules"), None)
    if rule:
        return f"Rule {rule.row + 1}: "
    return "" if item.tag == "design" else f"{item.name or item.kind.capitalize()}: "
