"""The kinds of model that are a regressor on the plain features of `models/features.py`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeAlias

from pydantic import Field

from softcombi_gui.design.space import Space
from softcombi_gui.jobs import Job
from softcombi_gui.models.features import PlainEncoding
from softcombi_gui.models.kind import ModelKind, Penalty, TrainingSet
from softcombi_gui.models.response_model import ResponseModel
from softcombi_gui.tuning import Tuning

if TYPE_CHECKING:
    from softcombi_gui.models.estimators.base import Regressor

Width: TypeAlias = Annotated[
    float, Field(gt=0, le=100, title="Kernel width", description="How far the influence of one experiment reaches")
]
SearchGrid: TypeAlias = Sequence[Mapping[str, Any]]
SEARCHED_WIDTHS = (0.5, 1, 2)


class EstimatorKind(ModelKind):
    """Subclasses write `regressor`, which gets its uncertainty from cross-validation, or else `estimator`."""

    copies: ClassVar[int] = 1  # fits from different random starts, which are averaged

    def regressor(self, seed: int = 0) -> "Regressor":
        """An unfitted model of any number of outputs, as the model search compares them."""
        raise NotImplementedError

    def estimator(self, seed: int, inputs: Sequence[str], output: str) -> Any:
        """An unfitted model of one output, with the interface of `CrossValidatedEnsemble`.

        `inputs` names the first columns of X.
        """
        from softcombi_gui.models.estimators.cross_validated import CrossValidatedEnsemble

        return CrossValidatedEnsemble([self.regressor()], copies=self.copies, random_state=seed)

    def encoding(self, space: Space, nuisance_widths: Sequence[int], tuning: Tuning) -> PlainEncoding:
        return PlainEncoding(space, sum(nuisance_widths))

    def fit(self, encoding: PlainEncoding, training: TrainingSet) -> Job[ResponseModel]:
        from softcombi_gui.models.estimators.adapter import fit_estimator

        estimator = self.estimator(training.seed, encoding.features.names, training.response)
        return (yield from fit_estimator(estimator, training.points, training.values))


class GaussianKind(EstimatorKind):
    """`GaussianProcessEstimator`."""

    title: ClassVar[str] = "Gaussian process"
    about: ClassVar[str] = "A smooth surface that knows where it is unsure. Good with few results."
    search_grid: ClassVar[SearchGrid] = ({},)

    def regressor(self, seed: int = 0) -> "Regressor":
        from softcombi_gui.models.estimators.regressors import GaussianProcessRegressor

        return GaussianProcessRegressor(seed)

    def estimator(self, seed: int, inputs: Sequence[str], output: str) -> Any:
        from softcombi_gui.models.estimators.gaussian_process import GaussianProcessEstimator

        return GaussianProcessEstimator(seed)


class SupportVectorKind(EstimatorKind):
    """`SupportVectorRegressor`."""

    title: ClassVar[str] = "Support-vector regression"
    about: ClassVar[str] = "A smooth surface that ignores small errors, and weighs large ones less than most do."
    search_grid: ClassVar[SearchGrid] = [
        {"width": width, "penalty": penalty} for width in SEARCHED_WIDTHS for penalty in (0.02, 0.3)
    ]

    width: Width = 1.0
    penalty: Penalty = 0.1

    def regressor(self, seed: int = 0) -> "Regressor":
        from softcombi_gui.models.estimators.regressors import SupportVectorRegressor

        return SupportVectorRegressor(self.width, self.penalty, seed)


class RadialBasisKind(EstimatorKind):
    """`RadialBasisNetwork`."""

    title: ClassVar[str] = "Radial-basis network"
    about: ClassVar[str] = "A sum of bumps, centred on up to 200 of your experiments."
    search_grid: ClassVar[SearchGrid] = [
        {"width": width, "penalty": penalty} for width in SEARCHED_WIDTHS for penalty in (0.0001, 0.03)
    ]

    width: Width = 1.0
    penalty: Penalty = 0.1

    def regressor(self, seed: int = 0) -> "Regressor":
        from softcombi_gui.models.estimators.regressors import RadialBasisNetwork

        return RadialBasisNetwork(self.width, self.penalty, seed)


class TreesKind(EstimatorKind):
    """`ExtraTrees`."""

    title: ClassVar[str] = "Tree ensemble"
    about: ClassVar[str] = "Follows steps and cliffs, but never predicts beyond the results that it has seen."
    search_grid: ClassVar[SearchGrid] = ({},)

    def regressor(self, seed: int = 0) -> "Regressor":
        from softcombi_gui.models.estimators.regressors import ExtraTrees

        return ExtraTrees(seed)


class LinearKind(EstimatorKind):
    """`Adaline`."""

    title: ClassVar[str] = "Linear (Adaline)"
    about: ClassVar[str] = "Straight lines only: the baseline that any other model should beat."
    search_grid: ClassVar[SearchGrid] = ({"penalty": 0.001}, {"penalty": 3})

    penalty: Penalty = 0.1

    def regressor(self, seed: int = 0) -> "Regressor":
        from softcombi_gui.models.estimators.regressors import Adaline

        return Adaline(self.penalty, seed)
