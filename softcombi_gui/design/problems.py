"""What is wrong with a design, and where."""

from collections.abc import Sequence
from dataclasses import dataclass

from softcombi_gui.design.nodes.base import Node
from softcombi_gui.errors import SoftCombiError, without_passwords

MOST_SHOWN = 10


@dataclass(frozen=True)
class Problem:
    """One fault of a design, with its place, cause and remedy."""

    line: int  # 0 for the file as a whole
    item: str  # such as "element 'Au'"
    cause: str
    remedy: str

    @classmethod
    def at(cls, node: Node, cause: str, remedy: str) -> "Problem":
        return cls(node.line, item_of(getattr(node, "tag", ""), getattr(node, "name", "")), cause, remedy)

    def place(self, source: str) -> str:
        return ", ".join(part for part in (source, f"line {self.line}" if self.line else "", self.item) if part)


class DesignError(SoftCombiError):
    """A design that cannot be used, with every problem found in it."""

    def __init__(self, problems: Sequence[Problem], source: str = "") -> None:
        super().__init__(problems[0].cause, problems[0].remedy, problems[0].place(source))
        self.problems = tuple(problems)
        self.source = without_passwords(source)
        self.args = (self.problems, self.source)

    def __str__(self) -> str:
        lines = [str(SoftCombiError(p.cause, p.remedy, p.place(self.source))) for p in self.problems[:MOST_SHOWN]]
        if len(self.problems) > MOST_SHOWN:
            lines.append(f"… and {len(self.problems) - MOST_SHOWN} more.")
        return "\n".join(lines)


def item_of(tag: str, name: str) -> str:
    return f"{tag} '{name}'" if name else tag
