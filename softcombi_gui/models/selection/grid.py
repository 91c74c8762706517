"""The candidates of a model search."""

from itertools import product
from typing import Annotated, Any, ClassVar

from pydantic import Field

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.models.mlp.network import MOST_UNITS, TRAINER_TITLES, Activation, Trainer
from softcombi_gui.models.registry import MODELS, model_kind
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.settings import FrozenSettings

Units = Annotated[int, Field(ge=1, le=MOST_UNITS)]
MOST_CANDIDATES = 50_000


class SearchSettings(FrozenSettings):
    """What a model search tries, and how it compares."""

    subject: ClassVar[str] = "The model search"

    most_units: Units | None = Field(
        default=None,
        title="Widest layer",
        description="The most units in a hidden layer; twice the inputs unless set",
        json_schema_extra={"unset": "Twice the inputs"},
    )
    widths: tuple[Units, ...] = Field(
        default=(),
        title="Exact widths",
        description="Try these widths and every pair of them, in place of a spread of widths",
    )
    most_layers: int = Field(
        default=2, ge=1, le=2, title="Most hidden layers", description="Try one hidden layer, or two too"
    )
    activations: tuple[Activation, ...] = Field(
        default=("tanh", "logistic"), min_length=1, title="Activations", description="One or both of tanh and logistic"
    )
    trainers: tuple[Trainer, ...] = Field(
        default=tuple(TRAINER_TITLES),
        title="Trainers",
        description="Any of backpropagation, momentum, adam and l-bfgs",
    )
    rates: tuple[Annotated[float, Field(gt=0, le=2)], ...] = Field(
        default=(0.01, 0.05),
        min_length=1,
        title="Learning rates",
        description="For backpropagation; Adam takes the smallest",
    )
    momenta: tuple[Annotated[float, Field(ge=0, lt=1)], ...] = Field(
        default=(0.5, 0.8), min_length=1, title="Momenta", description="For backpropagation with momentum"
    )
    penalties: tuple[Annotated[float, Field(ge=0, le=1000)], ...] = Field(
        default=(0.005, 0.1, 1.5), min_length=1, title="Weight penalties", description="For Adam and L-BFGS"
    )
    epochs: int | None = Field(
        default=None,
        ge=1,
        le=100_000,
        title="Epochs",
        description="Passes over the training data; 300 unless set, and fewer above 100 rows",
        json_schema_extra={"unset": "Automatic"},
    )
    splits: int = Field(
        default=5, ge=1, le=100, title="80/20 splits", description="How many splits a finalist is tested on"
    )
    rivals: bool = Field(default=True, title="Rivals", description="Also try models that are not perceptrons")
    stop_early: bool = Field(
        default=True, title="Stop hopeless ones early", description="Drop the worst after each split"
    )


def candidates(settings: SearchSettings, inputs: int, rows: int) -> list[ModelSpec]:
    shapes = list(product(_topologies(settings, inputs), settings.activations))
    trainings = [training for trainer in settings.trainers for training in _trainings(settings, trainer, rows)]
    if (count := len(shapes) * len(trainings)) > MOST_CANDIDATES:
        raise SoftCombiError(
            f"These settings give {count:,} candidates, and the most is {MOST_CANDIDATES:,}.",
            "Give fewer widths, rates or momenta.",
        )
    found = _other_kinds() if settings.rivals else []
    found += [
        ModelSpec(kind="perceptron", layers=layers, activation=activation, **training)
        for (layers, activation), training in product(shapes, trainings)
    ]
    if not found:
        raise SoftCombiError("There is nothing to try.", "Choose a trainer, or the rivals.")
    return list(dict.fromkeys(found))


def _topologies(settings: SearchSettings, inputs: int) -> list[tuple[int, ...]]:
    if widths := list(settings.widths):
        pairs = list(product(widths, widths))
    else:
        # Neighbouring widths learn alike, so five in equal ratios stand for them all.
        most = settings.most_units or min(2 * inputs, MOST_UNITS)
        least = min(2, most)
        widths = [round(least * (most / least) ** (step / 4)) for step in range(5)]
        pairs = [(first, second) for first in widths[2:] for second in widths[1::2] if second <= first]
    return list(dict.fromkeys([*((width,) for width in widths), *(pairs if settings.most_layers == 2 else [])]))


def _trainings(settings: SearchSettings, trainer: Trainer, rows: int) -> list[dict[str, Any]]:
    fewest = {"l-bfgs": 150, "adam": 60}.get(trainer, 30)
    common = {"trainer": trainer, "epochs": settings.epochs or min(max(30_000 // rows // 10 * 10, fewest), 300)}
    if trainer == "backpropagation":
        return [common | {"rate": rate, "penalty": 0} for rate in settings.rates]
    if trainer == "momentum":
        return [common | {"rate": r, "momentum": m, "penalty": 0} for r, m in product(settings.rates, settings.momenta)]
    rate = {"rate": min(settings.rates)} if trainer == "adam" else {}
    return [common | rate | {"penalty": penalty} for penalty in settings.penalties]


def _other_kinds() -> list[ModelSpec]:
    return [ModelSpec(kind=name, **settings) for name in MODELS for settings in model_kind(name).search_grid]
