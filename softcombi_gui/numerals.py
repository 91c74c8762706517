"""Numbers as people type them."""

import re

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def with_point(text: str) -> str:
    """0,5 is 0.5. But 1,250 could be either of two numbers, so it is left for the check to question."""
    text = text.replace("−", "-")
    return text.replace(",", ".") if re.fullmatch(r"[-+]?\d*,\d+", text) and not _THOUSANDS.fullmatch(text) else text
