"""Reading a design that is fit to use."""

from functools import lru_cache
from os import PathLike
from pathlib import Path

from softcombi_gui.design.checks import problems_of
from softcombi_gui.design.feasibility import obstacles
from softcombi_gui.design.problems import DesignError, Problem
from softcombi_gui.design.tree import Design
from softcombi_gui.design.xml import from_xml, to_xml

MOST_BYTES = 5_000_000


def read_design(path: str | PathLike[str]) -> Design:
    """The design in a file. Raises `DesignError` unless it is sound and has a legal recipe."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        problem = Problem(0, "", f"The file cannot be read ({error.strerror}).", "Check its name and folder.")
        raise DesignError([problem], str(path)) from None
    return parse_design(data, str(path))


def sound_design(design: Design | str | PathLike[str]) -> Design:
    """As `read_design`, from a file or from a tree that has not been checked."""
    return parse_design(to_xml(design)) if isinstance(design, Design) else read_design(design)


def parse_design(xml: bytes | str, source: str = "") -> Design:
    """As `read_design`, from XML in memory. `source` is what an error calls it."""
    try:
        return _checked(xml)
    except DesignError as error:
        raise DesignError(error.problems, source) from None


@lru_cache(maxsize=4)
def _checked(xml: bytes | str) -> Design:
    if len(xml) > MOST_BYTES:
        raise DesignError(
            [Problem(0, "", f"It is larger than {MOST_BYTES // 10**6} MB.", "Check that it is a design file.")]
        )
    design = from_xml(xml)
    if problems := problems_of(design) or obstacles(design):
        raise DesignError(problems)
    return design
