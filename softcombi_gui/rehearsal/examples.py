"""The example designs that ship with the program. The welcome page imports this, so it stays light."""

from dataclasses import dataclass
from pathlib import Path

from softcombi_gui.bundled import bundled
from softcombi_gui.errors import SoftCombiError, suggest


@dataclass(frozen=True)
class Example:
    """An example design, with what the welcome page says about it. Its lab is in `labs`."""

    name: str
    title: str
    summary: str
    made_up: bool  # its lab is invented; otherwise it is a published test function
    size: int  # a generation that suits it

    @property
    def design_path(self) -> Path:
        return bundled("resources") / "examples" / f"{self.name}.xml"

    @property
    def picture_path(self) -> Path:
        return self.design_path.with_suffix(".svg")


EXAMPLES = {
    example.name: example
    for example in (
        Example(
            "methanol", "Methanol from CO₂", "Promoted Cu/ZnO on alumina, from the salts to the reactor.", True, 48
        ),
        Example("gold", "Gold catalyst", "Choose a promoter, a support and how to prepare them.", True, 24),
        Example("odhp", "Propane to propene", "Five metals that add up to 100, with one broad optimum.", False, 25),
        Example("ridges", "Ridges", "A hard mixture: three narrow peaks among ripples.", False, 45),
        Example("ti-silicate", "Titanium silicate", "Four ratios in the gel of an epoxidation catalyst.", True, 12),
        Example("isomerisation", "Isomerisation", "Pressures, temperature and time to branch n-octane.", True, 8),
        Example("odhe", "Ethane to ethene", "Find the best oxide of up to 4 elements out of 13.", True, 24),
    )
}


def example_named(name: str) -> Example:
    if name not in EXAMPLES:
        raise SoftCombiError(f"There is no example '{name}'.", suggest(name, EXAMPLES))
    return EXAMPLES[name]


def design_file(word: str) -> tuple[Path, str | None]:
    """The file that a path or an example's name stands for, and the example if it is one. A file comes first."""
    path = Path(word)
    if path.is_file() or path.suffix or path.name != word:
        return path, None
    if (name := word.lower()) not in EXAMPLES:
        raise SoftCombiError("There is no such design file or example.", suggest(word, EXAMPLES), word)
    return EXAMPLES[name].design_path, name
