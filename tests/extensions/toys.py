"""The least that a new kind of model and a new strategy need."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from softcombi_gui.models.estimators.base import Regressor, squared_distances
from softcombi_gui.models.estimators.kinds import EstimatorKind
from softcombi_gui.search.moves import untried
from softcombi_gui.settings import FrozenSettings
from softcombi_gui.strategies.choosers import ListChooser
from softcombi_gui.strategies.request import Proposal


class NearestNeighbours(Regressor):
    def __init__(self, neighbours=3, random_state=0):
        self.neighbours = neighbours
        self.random_state = random_state

    def fit_arrays(self, inputs, targets):
        yield from ()
        self.inputs_ = inputs
        self.targets_ = targets

    def predict_arrays(self, inputs):
        nearest = np.argsort(squared_distances(inputs, self.inputs_), axis=1)[:, : self.neighbours]
        return np.nanmean(self.targets_[nearest], axis=1)


class NeighboursKind(EstimatorKind):
    title: ClassVar[str] = "Nearest neighbours"
    about: ClassVar[str] = "The mean of the most similar experiments."

    neighbours: int = Field(default=3, ge=1, title="Neighbours", description="How many are averaged")

    def regressor(self, seed=0):
        return NearestNeighbours(self.neighbours, seed)


class RandomSettings(FrozenSettings):
    spare: int = Field(default=0, ge=0, title="Spare", description="Recipes drawn and not used")


class RandomStrategy:
    about = "Legal recipes at random."
    settings = RandomSettings

    def propose(self, context, settings):
        recipes = untried(context.space, context.size + settings.spare, context.rng, context.history.tried)
        return Proposal((yield from context.batch.fill(ListChooser(context.space, recipes, context.rng))))
