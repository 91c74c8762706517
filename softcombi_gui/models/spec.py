"""Which model to fit, as plain data that a campaign can store."""

from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import Field, create_model

from softcombi_gui.models.kind import ModelKind
from softcombi_gui.models.registry import MODELS, model_kind
from softcombi_gui.settings import FrozenSettings, labels


def _fields() -> dict[str, Any]:
    """The field `kind`, and the settings of every kind."""
    kinds = {name: model_kind(name) for name in MODELS}
    choice = Field(
        default=next(iter(MODELS)),
        title="Model",
        description="Automatic suits nearly every campaign",
        json_schema_extra=labels({name: kind.title for name, kind in kinds.items()}),
    )
    fields: dict[str, Any] = {"kind": (Literal[tuple(MODELS)], choice)}
    for kind in kinds.values():
        for name, field in kind.model_fields.items():
            _, first = fields.setdefault(name, (field.annotation, field))
            if repr(first) != repr(field):
                raise TypeError(f"{kind.__name__}.{name} differs from another kind's setting of that name.")
    # What the form cannot edit comes last.
    return dict(sorted(fields.items(), key=lambda item: not item[1][1].title))


if TYPE_CHECKING:

    class _Fields(FrozenSettings, extra="allow"):
        kind: str = ""

        def __getattr__(self, name: str) -> Any: ...

else:
    _Fields = create_model("_Fields", __base__=FrozenSettings, **_fields())


class ModelSpec(_Fields):
    """A kind of model from `registry.py`, with its settings. Those of the other kinds stay at their defaults."""

    subject: ClassVar[str] = "A model"

    def configured(self) -> ModelKind:
        """The kind, holding its own settings."""
        kind = model_kind(self.kind)
        return kind.model_construct(**{name: getattr(self, name) for name in kind.model_fields})

    @property
    def title(self) -> str:
        return f"Perceptron from '{self.origin}'" if self.start else model_kind(self.kind).title

    @property
    def adjustable(self) -> tuple[str, ...]:
        """The settings that have an effect."""
        return self.configured().adjustable

    def __str__(self) -> str:
        summary = self.configured().summary
        return f"{self.title}: {summary}" if summary else self.title


def as_model_spec(model: "ModelSpec | str") -> ModelSpec:
    """A name stands for that kind with its default settings."""
    return model if isinstance(model, ModelSpec) else ModelSpec(kind=model)
