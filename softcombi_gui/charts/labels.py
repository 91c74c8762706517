"""Fitting names into the room that a chart has for them."""


def shortened(name: str, longest: int) -> str:
    """At most `longest` characters. It is cut in the middle, since long names often differ only at an end."""
    if len(name) <= longest:
        return name
    half = longest // 2
    return f"{name[:half]}…{name[half + 1 - longest :]}"
