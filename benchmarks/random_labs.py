"""Made-up laboratories that combine, at random, the situations of an ordinary one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from softcombi_gui import build as b
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import drain
from softcombi_gui.models.features import Features
from softcombi_gui.search.genetic import GeneticSettings, evolve
from softcombi_gui.search.moves import sample

# Each campaign draws one entry of each. The entries are the families that are reported.
TRAITS = {
    "space": ["ranges", "mixture", "selection"],
    "scale": ["plain", "plain", "saturating", "decades", "near a bound"],
    "aim": ["maximise", "minimise", "target", "limit", "product", "ratio", "weighted", "front", "front with cost"],
    "failures": ["none", "none", "edge", "sporadic"],
    "outliers": ["none", "none", "wild", "slips"],
    "drift": ["none", "none", "none", "drift"],
    "noise": ["1%", "3%", "10%"],
    "size": ["10 x 4", "5 x 12", "3 x 32"],
}
METALS = ["Ni", "Co", "Fe", "Cu", "Zn", "Mn", "Cr", "V", "Mo", "W", "La", "Ce", "Pt", "Pd"]
SURVEY = 4000


@dataclass
class RandomLab:
    """Y rises with a smooth "quality" of the recipe from 0 to 1, or falls with it where less is better."""

    seed: int
    traits: dict

    @classmethod
    def drawn(cls, seed, **fixed):
        rng = np.random.default_rng([seed, 0])
        return cls(seed, {name: str(rng.choice(values)) for name, values in TRAITS.items()} | fixed)

    def __post_init__(self):
        rng = np.random.default_rng([self.seed, 1])
        self.generations, self.size = map(int, self.traits["size"].split(" x "))
        self.noise = float(self.traits["noise"].rstrip("%")) / 100
        self.falls = self.traits["aim"] in ("minimise", "target", "ratio")
        self._groups = _groups(self.traits["space"], rng)
        self.space = compile_design(b.design(self._groups, b.response("Y"), b.objective(goal="maximize", formula="Y")))
        self._features = Features(self.space)
        self.survey = sample(self.space, SURVEY, rng)
        self._hills = [self._hills_of(rng) for _ in range(2)]
        self._edge = self._edge_of(rng)
        self._drift = rng.choice([-1, 1]) * 0.3 / self.generations * (self.traits["drift"] == "drift")
        self.design = b.design(self._groups, self._response(), b.response("S", min=1, max=100), self._aims())

    def truth(self, recipes):
        """(recipes, 2): Y and S with no noise; NaN beyond the edge of failure."""
        values = np.column_stack([self._y(self.quality(recipes)), 10 + 85 * self.quality(recipes, 1)])
        return np.where(self._beyond_edge(recipes)[:, None], np.nan, values)

    def measure(self, recipes, generation, rng):
        """The measurements, and which of them are outliers."""
        count = len(recipes)
        # Noise and drift act on the quality, so they are relative where Y spans decades.
        shifts = self.noise * rng.standard_normal((2, count))
        shifts[0] += self._drift * self.noise * 10 * generation
        y = self._y(self.quality(recipes) + shifts[0])
        s = np.clip(10 + 85 * (self.quality(recipes, 1) + shifts[1]), 1, 100)
        wrong = np.zeros(count, bool)
        if self.traits["outliers"] == "wild" and generation == self.seed % 2:
            wrong[rng.integers(count)] = True
            y[wrong] = self._wild_value(rng)
        if self.traits["outliers"] == "slips":
            wrong = rng.random(count) < 0.04
            y[wrong] = np.clip(y[wrong] * rng.choice([0.1, 10], wrong.sum()), *self.design.responses[0].bounds)
        failed = self._beyond_edge(recipes) | (rng.random(count) < 0.15 * (self.traits["failures"] == "sporadic"))
        return np.where(failed[:, None], np.nan, np.column_stack([y, s])), wrong

    def quality(self, recipes, which=0):
        centres, weights, heights = self._hills[which]
        squares = (self._features(recipes)[:, None] - centres) ** 2 @ weights
        return (heights * np.exp(-squares / 2)).max(axis=1)

    def score(self, recipes):
        """Of a set of recipes: 0 for one typical recipe and 1 for the best possible. A front's is its hypervolume."""
        if self.design.seeks_front:
            return self._hypervolume(recipes) / self._hypervolume(np.vstack([self.survey, self._peaks]))
        typical, best = self._range
        return (np.fmax.reduce(self.merit(recipes), initial=typical) - typical) / (best - typical)

    def merit(self, recipes):
        """The true fitness, with Y on a scale that is linear in the quality. NaN for what is of no use."""
        y, s = self.truth(recipes).T
        linear = self._linear(y)
        if self.traits["aim"] == "target":
            return -np.abs(linear - self._linear(np.array(self._target)))
        if self.traits["aim"] == "limit":
            return np.where(s >= self._limit, linear, np.nan)
        if self.traits["aim"] == "product":
            return np.log(np.maximum(y * s, 1e-9)) if self.traits["scale"] == "decades" else y * s
        if self.traits["aim"] == "ratio":
            return -self._linear(y / s)
        if self.traits["aim"] == "weighted":
            return y / np.ptp(self._y(np.array([0.0, 1.0]))) + s / 85
        return -linear if self.falls else linear

    def _y(self, quality):
        scale = self.traits["scale"]
        if scale == "saturating":
            quality = np.clip(1.4 * quality - 0.1, 0, 1)
            return 100 * (1 - quality if self.falls else quality)
        if scale == "decades":
            return 10 ** (4 * (1 - quality if self.falls else quality))
        if scale == "near a bound":
            gap = np.minimum(10 ** (2 - 3 * quality), 100)
            return gap if self.falls else 100 - gap
        return 90 - 85 * quality if self.falls else 5 + 85 * quality

    def _linear(self, y):
        if self.traits["scale"] == "near a bound" and not self.falls:
            return -np.log(100 - y)
        return np.log(y) if self.traits["scale"] in ("decades", "near a bound") else y

    def _response(self):
        bounds = {"plain": {}, "decades": {"min": 0 if self.seed % 3 else None}}
        return b.response("Y", **bounds.get(self.traits["scale"], {"min": 0, "max": 100}))

    def _wild_value(self, rng):
        low, high = self.design.responses[0].bounds
        wild = 999_999 if self.traits["scale"] == "decades" else 9999
        return rng.choice([max(low, -wild), min(high, wild)])

    def _aims(self):
        most = b.objective(goal="maximize", formula="Y")
        second = b.objective(goal="maximize", formula="S")
        first, other = (factor.name for factor in self.space.design.factors[:2])
        cost = b.objective("Cost", goal="minimize", formula=f"30 * {first} + {other}")
        return {
            "maximise": most,
            "minimise": b.objective(goal="minimize", formula="Y"),
            "target": b.objective(goal="target", formula="Y", value=self._target),
            "limit": [most, b.limit(response="S", min=self._limit)],
            "product": b.objective(goal="maximize", formula="Y * S / 100"),
            "ratio": b.objective(goal="minimize", formula="Y / S"),
            "weighted": [b.objective(goal="maximize", formula=name, weight=1) for name in "YS"],
            "front": [most, second],
            "front with cost": [most, second, cost],
        }[self.traits["aim"]]

    @cached_property
    def _target(self):
        return round(float(self._y(np.array(0.7))), 2)

    @cached_property
    def _limit(self):
        return round(10 + 85 * float(np.quantile(self.quality(self.survey, 1), 0.6)))

    def _hills_of(self, rng):
        """A hill and a lower one, so wide that a typical recipe has a quality of about 0.2."""
        points = self._features(self.survey)
        centres = points[rng.integers(SURVEY, size=2)]
        weights = rng.lognormal(0, 1, points.shape[1])
        weights *= rng.uniform(3, 6) / np.median((points - centres[0]) ** 2 @ weights)
        return centres, weights, np.array([1, rng.uniform(0.4, 0.75)])

    def _edge_of(self, rng):
        """A plane through one or two factors that cuts off the top of the hill, and less than half of the space."""
        points = self._features(self.survey)
        top = self._hills[0][0][0]
        while True:
            normal = np.zeros(points.shape[1])
            normal[rng.choice(len(self._features.amounts), rng.integers(1, 3), replace=False)] = rng.normal()
            along = points @ normal
            level = top @ normal - 0.3 * along.std()
            if 0.03 < (along > level).mean() < rng.uniform(0.45, 0.7):
                return normal, level

    def _beyond_edge(self, recipes):
        normal, level = self._edge
        return (self._features(recipes) @ normal > level) & (self.traits["failures"] == "edge")

    def _climbed(self, score):
        def defined(recipes):
            return np.nan_to_num(score(recipes), nan=-1e9)

        start = self.survey[np.argsort(-defined(self.survey))[:100]]
        settings = GeneticSettings(generations=40, crossover="blend")
        return drain(evolve(self.space, defined, start, np.random.default_rng(0), settings)).recipes

    @cached_property
    def _range(self):
        return np.nanmedian(self.merit(self.survey)), np.nanmax(self.merit(self._climbed(self.merit)))

    @cached_property
    def _peaks(self):
        return np.vstack([self._climbed(lambda x, n=n: self._gains(x)[:, n]) for n in range(2)])

    def _gains(self, recipes):
        gains = History.of(self.design, recipes, self.truth(recipes)).gains
        return np.column_stack([self._linear(gains[:, 0]), gains[:, 1:]])

    @cached_property
    def _box(self):
        """Points that fill the box from the lower quartile of each objective to its best."""
        gains = self._gains(np.vstack([self.survey, self._peaks]))
        low = np.nanquantile(gains[:SURVEY], 0.25, axis=0)
        return np.random.default_rng(0).uniform(low, np.nanmax(gains, axis=0), (2000, len(low)))

    def _hypervolume(self, recipes):
        return (self._gains(recipes)[:, None] >= self._box).all(axis=2).any(axis=0).mean()


def _groups(kind, rng):
    heat = b.element("T", min=300, max=700, step=5)
    if kind == "ranges":
        ranges = [b.element(f"x{n}", min=0, max=10, step=0.1) for n in range(rng.integers(2, 7))]
        return [b.condition("Process", ranges, heat)]
    if kind == "mixture":
        metals = [b.element(name, min=0, max=100, step=1) for name in rng.choice(METALS, rng.integers(3, 7), False)]
        return [b.compound("Catalyst", metals), b.condition("Process", heat)]
    metals = [b.element(name, min=5, max=95, step=5) for name in rng.choice(METALS, rng.integers(6, 11), False)]
    support = b.choice("Support", map(b.option, ["silica", "ceria", "carbon"]))
    return [b.compound("Catalyst", metals, select=3, select_min=2), b.condition("Process", heat, support)]
