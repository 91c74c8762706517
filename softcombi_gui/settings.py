"""Settings as frozen pydantic classes, whose mistakes are told as place, cause and remedy."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.fields import FieldInfo

from softcombi_gui.errors import SoftCombiError, suggest

M = TypeVar("M", bound=BaseModel)
F = TypeVar("F", bound=Callable[..., Any])


class FrozenSettings(BaseModel):
    """Calling the class with a wrong argument raises `SoftCombiError`; `model_validate` raises pydantic's error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    subject: ClassVar[str] = "This"  # what an error calls the thing that has these settings

    def __init__(self, /, *unnamed: Any, **values: Any) -> None:
        if unnamed:
            first = next(iter(type(self).model_fields), "setting")
            raise SoftCombiError(f"{self.subject} takes its settings by name.", f"Write {first}={unnamed[0]!r}.")
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise _explained(error, type(self), self.subject) from None

    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]  # keeps `model_validate` from calling it


def validated(kind: type[M], values: Mapping[str, Any], subject: str, others: Iterable[str] = ()) -> M:
    """An instance of `kind`. `subject` is what an error calls it; `others` are names that may have been meant."""
    try:
        return kind.model_validate(dict(values))
    except ValidationError as error:
        raise _explained(error, kind, subject, others) from None


def described(settings: BaseModel) -> dict[str, tuple[Any, str]]:
    """The value and the meaning of each setting. One inside another goes by 'outer.inner'."""
    found: dict[str, tuple[Any, str]] = {}
    for name, about in type(settings).model_fields.items():
        value = getattr(settings, name, None)
        if isinstance(value, BaseModel):
            found |= {f"{name}.{inner}": entry for inner, entry in described(value).items()}
        else:
            found[name] = value, about.description or about.title or ""
    return found


def labels(titles: Mapping[Any, str]) -> dict[str, Any]:
    """A field's `json_schema_extra`, which says what a generated form calls its choices."""
    return {"labels": dict(titles)}


def keywords(*kinds: type[BaseModel], without: Iterable[str] = ()) -> Callable[[F], F]:
    """Show the fields of these classes, in place of a function's `**keywords`, in its signature and in `help()`."""

    def spell_out(function: F) -> F:
        signature = inspect.signature(function)
        parameters = {name: each for name, each in signature.parameters.items() if each.kind != each.VAR_KEYWORD}
        taken = {*parameters, *without}
        sections = [inspect.cleandoc(function.__doc__ or "")]
        for kind in kinds:
            fields = {name: field for name, field in kind.model_fields.items() if name not in taken}
            for name, field in fields.items():
                default = field.get_default(call_default_factory=True)
                parameters.setdefault(name, inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
            heading = f"{getattr(kind, 'subject', 'It')} takes:"
            sections.append("\n".join([heading, *(_help_line(name, field) for name, field in fields.items())]))
        function.__signature__ = signature.replace(parameters=list(parameters.values()))  # type: ignore[attr-defined]
        function.__doc__ = "\n\n".join(sections)
        return function

    return spell_out


def _help_line(name: str, field: FieldInfo) -> str:
    line = f"{name}: {field.description or field.title}" if field.description or field.title else name
    return textwrap.fill(line, 110, initial_indent="    ", subsequent_indent="        ")


def _explained(
    error: ValidationError, kind: type[BaseModel], subject: str, others: Iterable[str] = ()
) -> SoftCombiError:
    detail = error.errors()[0]
    name = ".".join(map(str, detail["loc"]))
    if detail["type"] == "extra_forbidden":
        known = [*described(kind.model_construct()), *others]
        return SoftCombiError(f"{subject} has no setting '{name}'.", suggest(name, known))
    if detail["type"] == "missing":
        return SoftCombiError(f"{subject} needs a {name}.", "Give one.")
    rule = detail["msg"].removeprefix("Value error, ").replace("Input", "It").split(", unable")[0].rstrip(".")
    cause = (
        f"{subject} cannot have {name} = {str(detail['input'])[:40]}." if name else f"{subject} cannot be set up so."
    )
    return SoftCombiError(cause, f"{rule[:1].upper()}{rule[1:]}.")
