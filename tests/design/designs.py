"""Designs for tests: written in a line, or drawn at random."""

from decimal import Decimal
from itertools import count

from hypothesis import strategies as st

from softcombi_gui.design.files import parse_design
from softcombi_gui.design.space import compile_design

YIELD = '<response name="Yield"/><objective goal="maximize" formula="Yield"/>'


def design_of(body, aims=YIELD):
    return parse_design(f"<design>{body}{aims}</design>")


def space_of(body):
    return compile_design(design_of(body))


def elements(names, low=0, high=100, step=1, more=""):
    return "".join(f'<element name="{name}" min="{low}" max="{high}" step="{step}" {more}/>' for name in names)


def mixture(names, step=1, more=""):
    return f'<compound name="Mix" {more}>{elements(names, step=step)}</compound>'


def choice(name, options, more=""):
    return f'<choice name="{name}" {more}>' + "".join(f'<option name="{option}"/>' for option in options) + "</choice>"


@st.composite
def nested_designs(draw, coarse=False, formulas=False):
    """XML of a design whose parts make sense, though it may leave no legal recipe."""
    numbers, members, choices, insides = count(), [], [], {}

    def pick(*options):
        return draw(st.sampled_from(options))

    def element(mixed):
        members.append(name := f"E{next(numbers)}")
        optional = pick("", "", 'optional="true"')
        if pick(0, 0, 0, 1):
            return f'<element name="{name}" levels="{pick("0 5 10 40", "2.5 20 50", "10 0.5")}" {optional}/>'
        low = Decimal(pick("0", "0", "0", "1", "0.5", "10") if mixed else pick("0", "-20", "0.1"))
        step = pick("10", "25", "20", "12.5") if coarse else pick("1", "0.1", "5", "0.5", "3", "2.5", "0.005")
        return elements([name], low, low + pick(100, 100, 60, 30, 8), step, optional)

    def child(mixed, levels):
        kind = pick("element", "element", "group", "choice")
        if kind == "group" and levels:
            return group(levels, mixed)
        if kind == "choice" and not mixed:
            choices.append(name := f"C{next(numbers)}")
            return choice(name, "abc", pick("", 'optional="true"'))
        return element(mixed)

    def group(levels, mixed):
        members.append(name := f"G{next(numbers)}")
        inside = [child(mixed, levels[1:]) for _ in range(draw(st.integers(1, 2 if coarse else 4)))]
        if levels[0] == "compound" and pick(0, 1):
            inside.append(
                f'<element name="Rest{name}" balance="true"/>' if not coarse else elements([f"Rest{name}"], step=5)
            )
        insides[name] = [part.split('"')[1] for part in inside]
        more = pick(
            "", "", 'select="1"', 'select="2"', 'select="3" select-min="1"', f'select-min="{min(len(inside), 2)}"'
        )
        if len(levels) < 3:
            more += pick("", "", ' max="40"', ' min="10"', ' min="5" max="50" optional="true"', ' optional="true"')
        return f'<{levels[0]} name="{name}" {more}>{"".join(inside)}</{levels[0]}>'

    def clause():
        name, tag = pick(*members, *choices), pick("present", "present", "absent")
        narrowing = pick("", 'option="b"') if name in choices else pick("", "", 'min="10"', 'min="2" max="20"')
        return f'<{tag} name="{name}" {narrowing}/>'

    def rule():
        kind = pick("forbid", "linear", "count", *["rule", "rule", "rule", "allow"] * formulas)
        if kind == "rule":
            formula = pick("{} / {}", "{} * {}", "({} + 1) * {} / 2").format(pick(*members), pick(*members))
            bounds = pick('max="3"', 'min="0.5"', 'min="1" max="2"', 'min="2" max="2"', 'max="400"')
            return f'<rule formula="{formula}" {bounds}/>'
        if kind == "allow":
            sides = [pick(*choices, *insides) for _ in range(2)]
            cells = [[pick(*insides.get(side, "abc")) for side in sides] for _ in range(pick(1, 3, 6))]
            pairs = "".join(f'<pair first="{first}" second="{second}"/>' for first, second in cells)
            return f'<allow first="{sides[0]}" second="{sides[1]}">{pairs}</allow>'
        if kind == "forbid":
            return f"<forbid>{clause()}{clause()}</forbid>"
        factors = ["1"] if kind == "count" else ["1", "2", "-1", "0.5"]
        terms = "".join(f'<term name="{pick(*members)}" factor="{pick(*factors)}"/>' for _ in range(pick(1, 2, 3)))
        bounds = ['max="3"', 'min="2"'] if kind == "count" else ['max="45"', 'min="5"', 'min="10" max="10"']
        return f"<{kind} {pick(*bounds)}>{terms}</{kind}>"

    tops = [pick(True, True, False) for _ in range(pick(1, 2) if coarse else pick(1, 2, 3))]
    kinds = {True: ("compound", "section", "subsection"), False: ("condition", "type", "subtype")}
    body = "".join(group(kinds[mixed], mixed) for mixed in tops)
    return f"<design>{body}{''.join(rule() for _ in range(pick(0, 1, 2, 3)))}{YIELD}</design>"
