"""Which attributes of a film does a user care for? The GA learns 20 weights, after section 6.2 of Valero (2010).

The weights are learnt from the user's own ratings or, as for a new user, from those of the most similar users
(collaborative filtering). Either set is used as it is, and also as smoothed by a multilayer perceptron.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.campaign.optimise import optimising
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import Job
from softcombi_gui.models.mlp.ensemble import PerceptronEnsemble
from softcombi_gui.studies.catalogue import PreferencesSettings
from softcombi_gui.studies.designs import design, element, group
from softcombi_gui.studies.ratings import ATTRIBUTES, Ratings, predict_ratings, read_movielens, synthetic_ratings
from softcombi_gui.studies.result import StudyResult, as_stage, grouped_bar_chart

DESIGN = design("maximize", "1/MAE", group("compound", "Weights", (element(name, 0, 100, 0.1) for name in ATTRIBUTES)))
POPULATION = 60
EVALUATIONS = 20_000
MIN_RATINGS = 10
OWN = "Own ratings"
SIMILAR = "Similar users"
FOUR_STARS = "Nothing: always four stars"  # the commonest rating in real data


def run(settings: PreferencesSettings) -> Job[StudyResult]:
    if settings.data:
        ratings = read_movielens(Path(settings.data).expanduser())
        planted = None
    else:
        ratings, planted = synthetic_ratings(np.random.default_rng(settings.seed))
    training_sets, test = _training_sets(ratings, settings)
    test_films = ratings.attributes[ratings.films[test]]
    truth = ratings.values[test]
    scores = {}
    learnt = {}
    for source, training in training_sets.items():
        for name, smoothed in ((source, False), (f"{source}, by MLP", True)):
            learnt[name] = yield from as_stage(learning_weights(ratings, training, smoothed, settings.seed), name)
            scores[name] = accuracy(predict_ratings(learnt[name], test_films), truth)
        scores[f"{source}, always the mean"] = accuracy(ratings.values[training].mean(), truth)
    scores[FOUR_STARS] = accuracy(0.75, truth)
    rows = [(name, *score) for name, score in scores.items()]
    figures = pd.DataFrame(rows, columns=["Learnt from", "MAE", "MSE", "Hits (%)"])
    figures = figures.round({"MAE": 4, "MSE": 4, "Hits (%)": 2})
    baselines = {"the mean": scores[f"{OWN}, always the mean"][0], "four stars": scores[FOUR_STARS][0]}
    headline = _headline(len(test), scores[OWN][0], baselines)
    remarks = []
    if SIMILAR not in training_sets:
        remarks.append(f"Nobody agrees with the user's first {settings.known} ratings: try more of them.")
    plotted = {source: learnt[source] for source in training_sets}
    if planted is not None:
        plotted = {"Planted": planted[settings.user - 1]} | plotted
        errors = np.abs(plotted["Planted"] - learnt[OWN])
        remarks.append(f"Its weights miss the planted ones by {errors.mean():.1f} points, {errors.max():.1f} at most.")
    chart = grouped_bar_chart("Weights", "Weight (%)", ATTRIBUTES, plotted)
    return StudyResult(headline, figures, chart, tuple(remarks))


def _headline(count: int, mae: float, baselines: dict[str, float]) -> str:
    """`baselines` has the MAE of always giving one answer, by that answer."""
    against = " and ".join(f"{error:.3f} for always {answer}" for answer, error in baselines.items())
    strongest = min(baselines, key=baselines.__getitem__)
    lead = round(baselines[strongest], 3) - round(mae, 3)
    if lead > 0:
        verdict = "The learnt weights win."
    elif lead < 0:
        verdict = f"Always answering {strongest} wins."
    else:
        verdict = f"The learnt weights do no better than always answering {strongest}."
    return f"On the user's last {count} ratings the MAE is {mae:.3f}, against {against}. {verdict}"


def _training_sets(ratings: Ratings, settings: PreferencesSettings) -> tuple[dict[str, Ints], Ints]:
    """The rows to learn from, by their source, and the rows to test on: the user's newest."""
    own = np.flatnonzero(ratings.users == settings.user)
    if len(own) < MIN_RATINGS:
        cause = f"User {settings.user} has {len(own)} ratings, and the study needs {MIN_RATINGS}."
        raise SoftCombiError(cause, f"Users go from {ratings.users.min()} to {ratings.users.max()}.")
    training, test = chronological_split(own)
    training_sets = {OWN: training}
    neighbours = similar_users(ratings, training[: settings.known], settings.neighbours)
    if len(neighbours):
        training_sets[SIMILAR], _ = chronological_split(np.flatnonzero(np.isin(ratings.users, neighbours)))
    return training_sets, test


def learning_weights(ratings: Ratings, rows: Ints, smoothed: bool, seed: int) -> Job[Floats]:
    """The weights with the least MAE on these ratings, or, if `smoothed`, on a perceptron's estimates of them."""
    # Equal ratings of one film are scored once, and weighted by their count.
    (films, values), counts = np.unique([ratings.films[rows], ratings.values[rows]], axis=1, return_counts=True)
    attributes = ratings.attributes[films.astype(int)]
    if smoothed:
        network = PerceptronEnsemble(random_state=seed)
        yield from network.fitting(ratings.attributes[ratings.films[rows]], ratings.values[rows])
        values = np.clip(network.predict(attributes), 0, 1)

    def inverse_mae(weights: Floats) -> Floats:
        mae = np.abs(predict_ratings(weights, attributes) - values) @ counts / len(rows)
        return np.asarray(1 / np.maximum(mae, 1e-6))

    optimum = yield from optimising(
        DESIGN, inverse_mae, "ga", arrays=True, size=POPULATION, evaluations=EVALUATIONS, seed=seed
    )
    return optimum.array


def chronological_split(rows: Ints) -> tuple[Ints, Ints]:
    """The oldest nine tenths, and the rest."""
    cut = len(rows) * 9 // 10
    return rows[:cut], rows[cut:]


def similar_users(ratings: Ratings, known: Ints, count: int) -> Ints:
    """The `count` other users who agree most, by Pearson's correlation, with the rows `known` of one user.

    A correlation is weighted by the share of those films that both have rated, or two films in common would make a
    perfect match.
    """
    rows = np.isin(ratings.films, ratings.films[known]) & (ratings.users != ratings.users[known[0]])
    others = pd.DataFrame({"user": ratings.users[rows], "film": ratings.films[rows], "value": ratings.values[rows]})
    film_by_user = others.pivot_table("value", "film", "user")
    film_by_user = film_by_user.loc[:, film_by_user.count() >= 2]
    own = pd.Series(ratings.values[known]).groupby(ratings.films[known]).mean()
    with np.errstate(invalid="ignore", divide="ignore"):
        similarity = film_by_user.corrwith(own) * film_by_user.count() / len(own)
    return np.asarray(similarity[similarity > 0].astype(float).nlargest(count).index, int)


def accuracy(estimates: Floats | float, truth: Floats) -> tuple[float, float, float]:
    """MAE, MSE, and the percentage of hits: estimates on the right side of three stars."""
    errors = estimates - truth
    hits = (estimates >= 0.5) == (truth >= 0.5)
    return float(np.abs(errors).mean()), float((errors**2).mean()), float(100 * np.mean(hits))
