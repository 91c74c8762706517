"""How to make the samples of some experiments: the doses, the water that fills the pores, and what will not work."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.places import place_columns
from softcombi_gui.sheets.exporting.weighing import Dose, doses
from softcombi_gui.wording import with_unit

if TYPE_CHECKING:
    from pandas import DataFrame

LEAST = {"g": 0.005, "µL": 5.0}  # what an analytical balance and a pipette measure to about 2%
MOST_DISSOLVED = 1.5  # g of salt in a mL of solution: about what the most soluble nitrates reach
PORES = "pore volume (µL)"
WATER = "water (µL)"
DISPENSING_HEADER = ("sample", "well", "stock", "volume (µL)")


@dataclass(frozen=True, eq=False)
class Preparation:
    """The samples that are still to be made for some experiments, in the order of their first run."""

    history: History
    batch_mass: float  # in grams, of each finished sample
    made: Collection[str] = ()  # the samples that exist already

    @cached_property
    def rows(self) -> Ints:
        """The first experiment of each sample."""
        firsts = np.sort(np.unique(self.history.samples, return_index=True)[1])
        return np.array([row for row in firsts if self.history.samples[row] not in self.made], int)

    @property
    def samples(self) -> list[str]:
        return [str(sample) for sample in self.history.samples[self.rows]]

    @property
    def reused(self) -> list[str]:
        return [sample for sample in dict.fromkeys(self.history.samples.tolist()) if sample in self.made]

    @cached_property
    def recipes(self) -> list[str]:
        """With how each is made, and without how it is tested."""
        design = self.history.design
        in_sample = np.isin(np.arange(len(design.factors)), design.sample_columns)
        return [recipe_text(design, row) for row in np.where(in_sample, self.history.recipes[self.rows], np.nan)]

    @cached_property
    def doses(self) -> list[Dose]:
        """Of the components that any of the samples has."""
        found = doses(self.history.design, self.history.recipes[self.rows], self.batch_mass)
        return [dose for dose in found if dose.grams.any()]

    @cached_property
    def headers(self) -> list[str]:
        """For each dose. One salt may serve two components."""
        names = [dose.substance for dose in self.doses]
        return [
            with_unit(name if names.count(name) == 1 else f"{name} for {dose.element.name}", dose.unit)
            for name, dose in zip(names, self.doses, strict=True)
        ]

    @cached_property
    def pores(self) -> Floats:
        """In µL, of each sample's support; NaN where no pore volume is known."""
        volumes = self._sum([dose.grams * float(dose.element.pore_volume or 0) for dose in self.doses])
        return np.where(volumes > 0, 1000 * volumes, np.nan)

    @cached_property
    def stocks(self) -> Floats:
        """In µL, of all the stock solutions of each sample."""
        return self._sum([dose.amounts for dose in self.doses if dose.is_stock])

    @cached_property
    def salts(self) -> Floats:
        """In grams, of all the solid precursors of each sample."""
        return self._sum([dose.amounts for dose in self.doses if dose.element.precursor and not dose.is_stock])

    @cached_property
    def steps(self) -> Floats:
        """How many impregnations each sample needs at least, with drying between them; NaN with no pore volume."""
        fillings = (self.stocks + 1000 * self.salts / MOST_DISSOLVED) / self.pores
        return np.asarray(np.maximum(np.ceil(fillings - 1e-9), 1))

    @property
    def water(self) -> Floats:
        """In µL: what the stock solutions leave of the pores, in all the steps together. A bare support has none."""
        return np.where(self.stocks + self.salts > 0, np.maximum(self.steps * self.pores - self.stocks, 0), np.nan)

    @cached_property
    def flags(self) -> list[str]:
        """For each sample, what cannot be done as it stands."""
        amounts = [dose.amounts for dose in self.doses]
        return [" ".join(self._flags(line, [each[line] for each in amounts])) for line in range(len(self.rows))]

    def frame(self) -> "DataFrame":
        """A row for each sample."""
        import pandas as pd

        columns: dict[str, Any] = {"sample": self.samples, "recipe": self.recipes} | self.places
        columns |= {header: dose.amounts for header, dose in zip(self.headers, self.doses, strict=True)}
        if not np.isnan(self.pores).all():
            columns |= {PORES: self.pores, WATER: self.water}
        return pd.DataFrame(columns | {"check": self.flags})

    @cached_property
    def places(self) -> dict[str, list[Any]]:
        """Where each sample is first tested: its "channel" or "well", and its "run" if that is needed to tell."""
        found = {name: cells.tolist() for name, cells in place_columns(self.history.rows(self.rows)).items()}
        is_one_run = len(set(found.get("run", ()))) < 2
        return {name: cells for name, cells in found.items() if name != "block" and not (name == "run" and is_one_run)}

    @property
    def wells(self) -> list[str]:
        """Such as "A1", or "2-A1" in a second run. With no reactor, the samples are counted from 1."""
        if not self.places:
            return [str(line + 1) for line in range(len(self.rows))]
        return ["-".join(str(part) for part in place if part) for place in zip(*self.places.values(), strict=True)]

    def dispensing(self) -> list[tuple[str, str, str, float]]:
        """A row for each volume to pipette, as in `DISPENSING_HEADER`. A stock is named by its component."""
        liquids = [(dose.element.name, dose.amounts) for dose in self.doses if dose.is_stock]
        # Dissolved salts take up room of their own, so there the water is topped up by eye.
        liquids.append(("water", np.where(self.salts > 0, 0, self.water)))
        return [
            (sample, well, stock, round(float(volumes[line]), 2))
            for line, (sample, well) in enumerate(zip(self.samples, self.wells, strict=True))
            for stock, volumes in liquids
            if volumes[line] > 0
        ]

    def _sum(self, parts: list[Floats]) -> Floats:
        return sum(parts, np.zeros(len(self.rows)))

    def _flags(self, line: int, amounts: list[float]) -> Iterator[str]:
        for dose, amount in zip(self.doses, amounts, strict=True):
            if 0 < amount < LEAST[dose.unit]:
                remedy = "dilute the stock" if dose.is_stock else "use a stock solution or a larger batch"
                yield f"Too little {dose.element.name} to measure: {remedy}."
        if self.steps[line] > 1:
            yield f"Too much for the pores: divide it among {self.steps[line]:.0f} impregnations."
