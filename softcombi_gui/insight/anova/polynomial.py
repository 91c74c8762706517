"""A polynomial fitted to the results of one aim, with its tables. Sums of squares are partial (type III)."""

from functools import cached_property
from typing import NamedTuple, get_args

import numpy as np
import pandas as pd
from scipy import linalg, special

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.insight.anova.blocks import blocks_of
from softcombi_gui.insight.anova.groups import indicators
from softcombi_gui.insight.anova.linear_model import LinearModel
from softcombi_gui.insight.anova.sources import AnovaRow, error_sources, lack_of_fit
from softcombi_gui.insight.anova.whole_plots import whole_plots
from softcombi_gui.insight.formatting import short_list, significant_text
from softcombi_gui.insight.observations import Observations
from softcombi_gui.models.terms import ModelMatrix, Terms, Variable, independent_columns
from softcombi_gui.wording import listed

FEWEST_RESULTS = 3
LARGEST_RESULT = 1e100  # or its square could overflow
SPARE_DOF = 3  # what the automatic choice of terms leaves for the error
MOST_AUTOMATIC_COLUMNS = 70


class Effect(NamedTuple):
    """A term that is tested, with its columns of the fitted matrix. It has none if it is aliased with earlier ones."""

    name: str
    variables: tuple[Variable, ...]
    columns: list[int]


def supported_terms(observations: Observations) -> Terms:
    """The fullest polynomial whose terms the results all separate, with some left for the error."""
    recipes = observations.history.recipes[observations.rows]
    candidates: tuple[Terms, ...] = ("quadratic", "interactions")
    for terms in candidates:
        model = ModelMatrix(observations.space, terms)
        width = len(model.labels)
        is_small = width <= min(len(recipes) - SPARE_DOF, MOST_AUTOMATIC_COLUMNS)
        if is_small and len(independent_columns(model(recipes))) == width:
            return terms
    return "main"


class Polynomial:
    """The fit. Of columns that the results cannot separate the earliest is fitted, and `aliases` names them all."""

    @single_threaded_blas()
    def __init__(self, observations: Observations, terms: Terms | None = None, blocks: str | None = None) -> None:
        self.observations = observations
        self.values = observations.values[observations.rows]
        self.recipes = observations.history.recipes[observations.rows]
        _check(self.values, terms)
        self.terms = terms or supported_terms(observations)
        self.model_matrix = ModelMatrix(observations.space, self.terms)
        self.strata = whole_plots(observations.history, observations.rows)
        # The constant is the intercept, or the linear terms of a mixture. Blocks come next, ahead of all effects.
        self._constant = len(self.model_matrix.mixture) or 1
        blocks, self._blocks, block_names = blocks_of(observations.history, observations.rows, blocks)
        contrasts = indicators(self._blocks)
        full = self._with_blocks(self.recipes, contrasts[:, :-1] - contrasts[:, -1:])
        self.labels = list(self.model_matrix.labels)
        self.labels[self._constant : self._constant] = block_names[:-1]
        self.kept = independent_columns(full)
        self.matrix = full[:, self.kept]
        self.model = LinearModel(self.matrix, self.values, list(self.strata.values()))
        self.aliases = _aliases(full, self.kept)
        self._terms = self._all_terms(f"Blocks ({blocks})")
        fitted = {column: place for place, column in enumerate(self.kept)}
        self.effects = [
            term._replace(columns=[fitted[column] for column in term.columns if column in fitted])
            for term in self._terms
        ]

    @property
    def inseparable(self) -> list[str]:
        """The terms that are not fitted, or only in part."""
        return [term.name for term in self._terms if set(term.columns).difference(self.kept)]

    def predict(self, recipes: Recipes) -> Floats:
        """In the average block."""
        full = self._with_blocks(recipes, np.zeros((len(recipes), self._blocks.max())))
        return np.asarray(full[:, self.kept] @ self.model.coefficients)

    @cached_property
    def sources(self) -> list[AnovaRow]:
        """A row for each of the `effects`. The first is the constant: of a mixture, whether its components differ."""
        term_of = {column: term.name for term in self._terms for column in term.columns}
        unit = np.eye(len(self.kept))
        sources = []
        for term, effect in zip(self._terms, self.effects, strict=True):
            contrasts = unit[effect.columns]
            if effect is self.effects[0]:
                contrasts = np.diff(contrasts, axis=0)
            sources.append(self._tested(term.name, contrasts)._replace(note=self._note(term.columns, term_of)))
        return sources

    @cached_property
    def errors(self) -> list[AnovaRow]:
        errors = error_sources(self.matrix, self.values, self.strata)
        groupings = [self._blocks, *self.strata.values()]
        return errors + lack_of_fit(errors[-1], self.values, self.observations.groups, groupings)

    @cached_property
    def total(self) -> AnovaRow:
        return AnovaRow("Total", len(self.values) - 1, float(np.var(self.values) * len(self.values)))

    def anova(self) -> pd.DataFrame:
        constant = np.linalg.lstsq(self.matrix, np.ones(len(self.values)))[0]
        whole = self._tested("Model", linalg.null_space(constant[None]).T)
        terms = self.sources if self.model_matrix.mixture else self.sources[1:]
        rows = [
            (one.name, one.dof, one.squares, one.mean_square, *one.test, one.note)
            for one in (whole, *terms, *self.errors, self.total)
        ]
        frame = pd.DataFrame(
            rows, columns=["term", "df", "sum of squares", "mean square", "F", "error df", "p", "note"]
        )
        frame.loc[frame.index[-1], "mean square"] = np.nan
        return frame

    def coefficients(self, confidence: float = 0.9) -> pd.DataFrame:
        if not 0 < confidence < 1:
            raise SoftCombiError(f"The confidence is {confidence}.", "Give a share between 0 and 1, such as 0.95.")
        model = self.model
        dofs = model.error_dofs(np.eye(len(self.kept)))
        errors = np.where(np.isnan(dofs), np.nan, np.sqrt(np.diag(model.unscaled_covariance) * model.variance))
        margins = errors * special.stdtrit(dofs, (1 + confidence) / 2)
        columns = {
            "coefficient": model.coefficients,
            "standard error": errors,
            "low": model.coefficients - margins,
            "high": model.coefficients + margins,
            "p": 2 * special.stdtr(dofs, -np.abs(model.coefficients) / errors),
        }
        frame = pd.DataFrame(columns, index=self.kept).reindex(range(len(self.labels)))
        if self.model_matrix.mixture:
            frame.loc[: self._constant - 1, "p"] = np.nan  # that a pure component gives 0 is no hypothesis
        frame.insert(0, "term", self.labels)
        label_of = dict(enumerate(self.labels))
        return frame.assign(note=[self._note([column], label_of) for column in label_of])

    def statistics(self) -> pd.DataFrame:
        """R² is that of ordinary least squares, so the scatter between whole plots counts as unexplained."""
        model = self.model
        total = self.total.squares if np.ptp(self.values) else np.nan
        squares = (model.ordinary_residuals**2).sum()
        left_out = model.ordinary_residuals / np.where(model.leverages < 1 - 1e-9, 1 - model.leverages, np.nan)
        row = {
            "terms": self.terms,
            "results": len(self.values),
            "R²": 1 - squares / total,
            "adjusted R²": 1 - squares / (model.residual_dof or np.nan) / (total / self.total.dof),
            "predicted R²": 1 - (left_out**2).sum() / total,
            "residual SD": np.sqrt(model.variance),
        }
        for name, ratio, error in zip(self.strata, model.ratios, self.errors, strict=False):
            row[f"whole-plot SD ({name})"] = np.sqrt(ratio * model.variance) if error.dof else np.nan
        return pd.DataFrame([row])

    def residuals(self) -> pd.DataFrame:
        fitted = self.matrix @ self.model.coefficients
        ids = self.observations.history.ids[self.observations.rows]
        return pd.DataFrame({"id": ids, "measured": self.values, "fitted": fitted, "residual": self.values - fitted})

    def equation(self, most: int | None = None) -> str:
        """In coded units. With `most`, only so many of its first terms."""
        coefficients = self.model.coefficients
        coefficients = np.where(np.abs(coefficients) < 1e-12 * np.abs(coefficients).max(), 0, coefficients)
        parts = []
        for column, value in zip(self.kept[:most], coefficients, strict=False):
            label = f" [{self.labels[column]}]" if column or self.model_matrix.mixture else ""
            parts.append(f"{'−' if value < 0 else '+'} {significant_text(abs(value), 4)}{label}")
        text = " ".join([parts[0].removeprefix("+").replace(" ", "", 1), *parts[1:]])
        more = " + …" if len(parts) < len(self.kept) else ""
        return f"{self.observations.aim.name} = {text}{more}"

    def _with_blocks(self, recipes: Recipes, contrasts: Floats) -> Floats:
        matrix = self.model_matrix(recipes)
        return np.hstack([matrix[:, : self._constant], contrasts, matrix[:, self._constant :]])

    def _all_terms(self, block_name: str) -> list[Effect]:
        """With their columns among the `labels`."""
        count = int(self._blocks.max())
        first = "Linear mixture" if self.model_matrix.mixture else self.labels[0]
        terms = [Effect(first, (), list(range(self._constant)))]
        if count:
            terms.append(Effect(block_name, (), list(range(self._constant, self._constant + count))))
        for term in self.model_matrix.terms[self._constant :]:
            terms.append(Effect(term.name, term.variables, [column + count for column in term.columns]))
        return terms

    def _tested(self, name: str, contrasts: Floats) -> AnovaRow:
        if not len(contrasts):
            return AnovaRow(name, 0, np.nan)
        return AnovaRow(name, len(contrasts), self.model.sum_of_squares(contrasts), self.model.test(contrasts))

    def _note(self, columns: list[int], names: dict[int, str]) -> str:
        aliased = [column for column in columns if column in self.aliases]
        if not aliased:
            return ""
        partners = sorted({other for column in aliased for other in self.aliases[column]})
        others = list(dict.fromkeys(names[other] for other in partners if other not in columns))
        lost = set(columns).difference(self.kept)
        if not lost:
            return f"Cannot be told from {short_list(others, 6)}"
        state = "Not fitted" if len(lost) == len(columns) else "Fitted in part"
        if set(partners) - set(range(self._constant)) and others:
            return f"{state}: cannot be told from {short_list(others, 6)}"
        return f"{state}: it does not vary on its own in these results"


def _check(values: Floats, terms: str | None) -> None:
    if terms is not None and terms not in get_args(Terms):
        raise SoftCombiError(f"There are no terms '{terms}'.", f"The choices are {listed(get_args(Terms))}.")
    if len(values) < FEWEST_RESULTS:
        raise SoftCombiError("There are too few results for an equation.", "Record the results of a generation first.")
    if np.abs(values).max() > LARGEST_RESULT:
        raise SoftCombiError("A result is too large for its square to be computed.", "Correct or exclude it.")


def _aliases(full: Floats, kept: list[int]) -> dict[int, list[int]]:
    """For each column that is left out, the kept ones that it is a combination of; and the other way round."""
    lost = sorted(set(range(full.shape[1])).difference(kept))
    weights = np.linalg.lstsq(full[:, kept], full[:, lost])[0] if lost else np.empty((len(kept), 0))
    involved = np.abs(weights) > 1e-6
    aliases = {column: np.compress(row, kept).tolist() for column, row in zip(lost, involved.T, strict=True)}
    return aliases | {
        column: np.compress(row, lost).tolist() for column, row in zip(kept, involved, strict=True) if row.any()
    }
