"""Arithmetic on the names of a design. A formula is parsed and walked, never run as Python."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.errors import SoftCombiError, suggest

LONGEST = 10_000
DEEPEST = 300
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
FUNCTIONS: dict[str, np.ufunc] = {
    "min": np.minimum,
    "max": np.maximum,
    "abs": np.abs,
    "log": np.log,
    "exp": np.exp,
    "sqrt": np.sqrt,
}
REMEDY = (
    f"Use numbers, names of the design, + - * / ** and {', '.join(FUNCTIONS)}. "
    "Put [square brackets] around a name that has spaces or symbols."
)
TOKEN = re.compile(
    r"\[(?P<bracketed>(?:[^\[\]]|\[[^\[\]]*\])+)\]|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<function>[^\W\d]\w*)(?=\s*\()|(?P<name>[^\W\d]\w*)|(?P<sign>\*\*|[-+*/(),])|(?P<stray>\S)"
)


class Formula:
    """A checked formula. Call it with an array for each of its `names`."""

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise SoftCombiError(f"The formula is longer than {LONGEST:,} characters.", "Shorten it.")
        self.names: list[str] = []
        try:
            self._root = ast.parse(" ".join(map(self._token, TOKEN.finditer(text))), mode="eval").body
        except (SyntaxError, RecursionError, MemoryError):
            raise SoftCombiError(f"The formula '{text[:80]}' is not complete arithmetic.", REMEDY) from None
        self._check(self._root, 0)

    @property
    def bare_name(self) -> str:
        """The name, if the formula is nothing more; else empty."""
        return self.names[0] if isinstance(self._root, ast.Name) else ""

    def __call__(self, values: Mapping[str, Floats]) -> Floats:
        """The result, with NaN wherever it is undefined."""
        result = self.unbounded(values)
        return np.where(np.isfinite(result), result, np.nan)

    def unbounded(self, values: Mapping[str, Floats]) -> Floats:
        """The result, in which 1/0 is infinite and 0/0 is NaN."""
        with np.errstate(all="ignore"):
            return np.asarray(self._value(self._root, values))

    def postfix(self) -> list[str | float | np.ufunc]:
        """The names, numbers and operations, in the order in which a stack machine takes them."""
        return list(self._postfix(self._root))

    def _postfix(self, node: ast.expr) -> Iterator[Any]:
        match node:
            case ast.Name(name):
                yield self.names[int(name[1:])]
            case ast.BinOp(left, operator, right):
                yield from (*self._postfix(left), *self._postfix(right), OPERATORS[type(operator)])
            case ast.UnaryOp(sign, operand):
                yield from (*self._postfix(operand), OPERATORS[type(sign)])
            case ast.Call(ast.Name(name), [first, *others]):
                yield from self._postfix(first)
                for other in others:
                    yield from (*self._postfix(other), FUNCTIONS[name])
                if not others:
                    yield FUNCTIONS[name]
            case _:
                yield float(ast.literal_eval(node))

    def _token(self, match: re.Match[str]) -> str:
        kind = str(match.lastgroup)
        text = match[kind]
        if kind == "stray":
            raise SoftCombiError(
                f"A formula cannot contain '{text}'.", "Write ** for a power." if text == "^" else REMEDY
            )
        if kind == "function" and text not in FUNCTIONS:
            raise SoftCombiError(f"The formula calls '{text}', which is not a function.", suggest(text, FUNCTIONS))
        if kind in ("name", "bracketed"):
            # A stand-in, so that a name such as "yield" means nothing to the parser.
            if text.strip() not in self.names:
                self.names.append(text.strip())
            return f"n{self.names.index(text.strip())}"
        return repr(min(float(text), 1e308)) if kind == "number" else text

    def _check(self, node: ast.expr, depth: int) -> bool:
        """Refuse all but arithmetic. Returns whether this part is a constant."""
        if depth > DEEPEST:
            raise SoftCombiError(f"The formula chains more than {DEEPEST} operations.", "Simplify it.")
        match node:
            case ast.Name() | ast.Constant():
                return isinstance(node, ast.Constant)
            case ast.BinOp(left, _, right):
                parts = [left, right]
            case ast.UnaryOp(_, operand):
                parts = [operand]
            case ast.Call(ast.Name(name), parts, []) if name in FUNCTIONS:
                if not parts or (len(parts) > 1) != (FUNCTIONS[name].nin > 1):
                    wanted = "two values or more" if FUNCTIONS[name].nin > 1 else "one value"
                    raise SoftCombiError(f"{name}() takes {wanted}, not {len(parts)}.", "Write decimals with a point.")
            case _:
                raise SoftCombiError("The formula is not plain arithmetic.", REMEDY)
        constants = [self._check(part, depth + 1) for part in parts]
        with np.errstate(all="ignore"):
            if all(constants) and not np.isfinite(self._value(node, {})):
                raise SoftCombiError(
                    f"'{ast.unparse(node)}' is undefined or too large.", "Correct that part of the formula."
                )
        return all(constants)

    def _value(self, node: ast.expr, values: Mapping[str, Floats]) -> Any:
        match node:
            case ast.Name(name):
                return values[self.names[int(name[1:])]]
            case ast.BinOp(left, operator, right):
                return OPERATORS[type(operator)](self._value(left, values), self._value(right, values))
            case ast.UnaryOp(sign, operand):
                return OPERATORS[type(sign)](self._value(operand, values))
            case ast.Call(ast.Name(name), [argument]):
                return FUNCTIONS[name](self._value(argument, values))
            case ast.Call(ast.Name(name), arguments):
                return reduce(FUNCTIONS[name], [self._value(argument, values) for argument in arguments])
        return ast.literal_eval(node)


def quoted(name: str) -> str:
    """A name as a formula spells it."""
    token = TOKEN.fullmatch(name)
    return name if token and token["name"] else f"[{name}]"
