"""Mistakes that a user can mend, told as place, cause and remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class SoftCombiError(ValueError):
    """Shown to the user as it is, with no traceback. Whatever raises it has changed nothing."""

    def __init__(self, cause: str, remedy: str = "", place: str = "") -> None:
        super().__init__(cause, remedy, place)
        self.cause = cause
        self.remedy = remedy
        self.place = place

    def __str__(self) -> str:
        text = f"{self.cause} {self.remedy}".strip()
        return f"{self.place}: {text}" if self.place else text


def suggest(word: str, known: Iterable[str]) -> str:
    """A remedy for an unknown word: the nearest known one, or else a list of them."""
    names = list(known)
    folded = {name.casefold(): name for name in names}
    if close := get_close_matches(word.casefold(), folded, n=1):
        return f"Did you mean '{folded[close[0]]}'?"
    if not names:
        return "Remove it."
    return f"Use one of: {', '.join(names[:12])}{', …' if len(names) > 12 else ''}."
