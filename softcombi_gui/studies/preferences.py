"""Which attributes of a film does a user care for? The GA learns 20 weights, after section 6.2 of Valero (2010)."""

from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.campaign.optimise import optimising
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import Job
from softcombi_gui.models.mlp.ensemble import PerceptronEnsemble
from softcombi_gui.studies.catalogue import Preferences
from softcombi_gui.studies.designs import design, element, group
from softcombi_gui.studies.findings import Findings, Picture, Series, part
from softcombi_gui.studies.ratings import ATTRIBUTES, Ratings, made_up, predicted, read_movielens

DESIGN = design("maximize", "1/MAE", group("compound", "Weights", (element(name, 0, 100, 0.1) for name in ATTRIBUTES)))
POPULATION = 60
EVALUATIONS = 20_000
FEWEST_RATINGS = 10


def run(settings: Preferences) -> Job[Findings]:
    rng = np.random.default_rng(settings.seed)
    ratings, planted = (read_movielens(Path(settings.data).expanduser()), None) if settings.data else made_up(rng)
    own = np.flatnonzero(ratings.users == settings.user)
    if len(own) < FEWEST_RATINGS:
        cause = f"User {settings.user} has {len(own)} ratings, and the study needs {FEWEST_RATINGS}."
        raise SoftCombiError(cause, f"Users go from {ratings.users.min()} to {ratings.users.max()}.")
    older, test = split(own)
    similar = similar_users(ratings, older[: settings.known], settings.neighbours)
    sources = {"Own ratings": older}
    remarks = []
    if len(similar):
        sources["Similar users"] = split(np.flatnonzero(np.isin(ratings.users, similar)))[0]
    else:
        remarks.append(f"Nobody agrees with the user's first {settings.known} ratings: try more of them.")
    films = ratings.attributes[ratings.films[test]]
    truth = ratings.values[test]
    rows = []
    learnt = {}
    for source, training in sources.items():
        for name, modelled in ((source, False), (f"{source}, by MLP", True)):
            learnt[name] = yield from part(learning(ratings, training, modelled, settings.seed), name)
            rows.append((name, *accuracy(predicted(learnt[name], films), truth)))
        rows.append((f"{source}, always the mean", *accuracy(ratings.values[training].mean(), truth)))
    figures = pd.DataFrame(rows, columns=["Learnt from", "MAE", "MSE", "Hits (%)"]).round(
        {"MAE": 4, "MSE": 4, "Hits (%)": 2}
    )
    shown = {source: learnt[source] for source in sources}
    if planted is not None:
        shown = {"Planted": planted[settings.user - 1]} | shown
        off = np.abs(shown["Planted"] - shown["Own ratings"])
        remarks.append(f"Its weights miss the planted ones by {off.mean():.1f} points, {off.max():.1f} at most.")
    headline = (
        f"On the user's last {len(test)} ratings the MAE is {rows[0][1]:.3f}, against {rows[2][1]:.3f} for the mean."
    )
    bars = tuple(Series(name, "bars", np.arange(len(ATTRIBUTES)), weights) for name, weights in shown.items())
    return Findings(headline, figures, Picture("Weights", "Weight (%)", "", bars, ATTRIBUTES), tuple(remarks))


def learning(ratings: Ratings, rows: Ints, modelled: bool, seed: int) -> Job[Floats]:
    """The weights that best explain these ratings, or, when `modelled`, a network's estimates of them."""
    (films, values), counts = np.unique([ratings.films[rows], ratings.values[rows]], axis=1, return_counts=True)
    attributes = ratings.attributes[films.astype(int)]
    if modelled:
        network = PerceptronEnsemble(random_state=seed)
        yield from network.fitting(ratings.attributes[ratings.films[rows]], ratings.values[rows])
        values = np.clip(network.predict(attributes), 0, 1)

    def fitness(weights: Floats) -> Floats:
        return np.asarray(1 / np.maximum(np.abs(predicted(weights, attributes) - values) @ counts / len(rows), 1e-6))

    optimum = yield from optimising(
        DESIGN, fitness, "ga", arrays=True, size=POPULATION, evaluations=EVALUATIONS, seed=seed
    )
    return optimum.array


def split(rows: Ints) -> tuple[Ints, Ints]:
    """The oldest nine tenths, and the rest."""
    cut = len(rows) * 9 // 10
    return rows[:cut], rows[cut:]


def similar_users(ratings: Ratings, known: Ints, count: int) -> Ints:
    """The others who agree most with these ratings of one user, by Pearson's correlation.

    It counts by the share of the films that both have seen, or two films in common would make a perfect match.
    """
    rows = np.isin(ratings.films, ratings.films[known]) & (ratings.users != ratings.users[known[0]])
    seen = pd.DataFrame({"user": ratings.users[rows], "film": ratings.films[rows], "value": ratings.values[rows]})
    table = seen.pivot_table("value", "film", "user")
    own = pd.Series(ratings.values[known]).groupby(ratings.films[known]).mean()
    table = table.loc[:, table.count() >= 2]
    with np.errstate(invalid="ignore", divide="ignore"):
        agreement = table.corrwith(own) * table.count() / len(own)
    return np.asarray(agreement[agreement > 0].astype(float).nlargest(count).index, int)


def accuracy(estimates: Floats | float, truth: Floats) -> tuple[float, float, float]:
    """MAE, MSE, and the percentage that are on the right side of three stars."""
    errors = estimates - truth
    hits = (estimates >= 0.5) == (truth >= 0.5)
    return float(np.abs(errors).mean()), float((errors**2).mean()), float(100 * np.mean(hits))
