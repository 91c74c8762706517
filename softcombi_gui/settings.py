"""The settings of a proposal as a user types them, checked against the classes that describe them."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from softcombi_gui.errors import SoftCombiError, suggest

M = TypeVar("M", bound=BaseModel)


def validated(kind: type[M], values: Mapping[str, Any], owner: str, others: Iterable[str] = ()) -> M:
    """`owner` is what an error calls the thing that has these settings; `others` may have been meant instead."""
    try:
        return kind.model_validate(dict(values))
    except ValidationError as error:
        detail = error.errors()[0]
    name = ".".join(map(str, detail["loc"]))
    if detail["type"] == "extra_forbidden":
        known = [*described(kind.model_construct()), *others]
        raise SoftCombiError(f"{owner} has no setting '{name}'.", suggest(name, known))
    rule = detail["msg"].removeprefix("Value error, ").replace("Input", "It").split(", unable")[0].rstrip(".")
    cause = f"{owner} cannot have {name} = {str(detail['input'])[:40]}." if name else f"{owner} cannot be set up so."
    raise SoftCombiError(cause, f"{rule[:1].upper()}{rule[1:]}.")


def described(settings: BaseModel) -> dict[str, tuple[Any, str]]:
    """The value and the meaning of each setting."""
    found: dict[str, tuple[Any, str]] = {}
    for name, about in type(settings).model_fields.items():
        if isinstance(value := getattr(settings, name), BaseModel):
            found |= {f"{name}.{inner}": entry for inner, entry in described(value).items()}
        else:
            found[name] = value, about.description or about.title or ""
    return found
