"""Mistakes that a user can mend, told as place, cause and remedy."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

# Also as a `Path` leaves a URL: with one slash, or on Windows with backslashes.
_PASSWORD = re.compile(
    r"""
    (?P<user> \w\w : [/\\]+ [^:/\\\s\[]* )  # the end of the scheme, which is longer than a drive's letter
    : (?: (?! \d+ [/\\,] ) [^@\n]* )?  # spaces too, unless this is a port
    \S* (?=@)
    | [?&] \w*password= (?: [^&\s'] | '(?=\w) )*  # but not the quotation mark that closes the URL
    """,
    re.VERBOSE,
)


class SoftCombiError(ValueError):
    """Shown to the user as it is, with no traceback. Whatever raises it has changed nothing."""

    def __init__(self, cause: str, remedy: str = "", place: str = "") -> None:
        # A database's URL may have been given where a file is expected.
        self.cause = without_passwords(cause)
        self.remedy = without_passwords(remedy)
        self.place = without_passwords(place)
        super().__init__(self.cause, self.remedy, self.place)

    def __str__(self) -> str:
        text = f"{self.cause} {self.remedy}".strip()
        return f"{self.place}: {text}" if self.place else text


def without_passwords(text: str) -> str:
    """The text without the password of any URL in it."""
    return _PASSWORD.sub(r"\g<user>", text)


def suggest(word: str, known: Iterable[str]) -> str:
    """A remedy for an unknown word: the nearest known one, or else a list of them."""
    names = list(known)
    folded = {name.casefold(): name for name in names}
    if close := get_close_matches(word.casefold(), folded, n=1):
        return f"Did you mean '{folded[close[0]]}'?"
    if not names:
        return "Remove it."
    return f"Use one of: {', '.join(names[:12])}{', …' if len(names) > 12 else ''}."
