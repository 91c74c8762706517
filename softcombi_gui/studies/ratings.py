"""Film ratings: MovieLens 100k's files, or made-up ones with known tastes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.errors import SoftCombiError

ATTRIBUTES = (
    *("Release date", "Unknown", "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary"),
    *("Drama", "Fantasy", "Film noir", "Horror", "Musical", "Mystery", "Romance", "Sci-fi", "Thriller", "War"),
    "Western",
)
MAX_BYTES = 50_000_000
_REMEDY = "Use u.data and u.item as they come in MovieLens 100k."


@dataclass(frozen=True, eq=False)
class Ratings:
    """Users' ratings of films. `users`, `films` and `values` have an entry for each rating, oldest first."""

    attributes: Floats  # (films, ATTRIBUTES), each from 0 to 1
    users: Ints
    films: Ints  # rows of `attributes`
    values: Floats  # one star is 0, and five are 1


def predict_ratings(weights: Floats, attributes: Floats) -> Floats:
    """(sets of weights, films): the weighted sum of each film's attributes, rounded to whole stars.

    This is equation 6.10 of Valero (2010). Each set of weights adds up to 100.
    """
    return np.asarray(np.floor(weights @ attributes.T / 25 + 0.5) / 4)


def synthetic_ratings(rng: np.random.Generator, users: int = 120, films: int = 1_600) -> tuple[Ratings, Floats]:
    """Ratings, and the weights behind them for each user from 1 on. Users fall into four kinds of taste."""
    attributes = (rng.random((films, len(ATTRIBUTES))) < 0.4).astype(float)
    attributes[:, 0] = rng.random(films)
    tastes = np.zeros((4, len(ATTRIBUTES)))
    for taste in tastes:
        taste[rng.choice(len(taste), 5, replace=False)] = rng.dirichlet(np.full(5, 6))
    weights = 95 * tastes[np.arange(users) % len(tastes)] + 5 * rng.dirichlet(np.ones(len(ATTRIBUTES)), users)
    raters, rated = rng.permutation(np.argwhere(rng.random((users, films)) < 0.55)).T
    liking = (weights[raters] * attributes[rated]).sum(axis=1) / 100 + rng.normal(0, 0.04, len(raters))
    values = np.clip(np.round(4 * liking), 0, 4) / 4
    return Ratings(attributes, raters + 1, rated, values), weights


def read_movielens(folder: Path) -> Ratings:
    """Read u.item and u.data, as MovieLens 100k has them. Release years are scaled from 0 to 1."""
    films: dict[int, int] = {}  # from a film's number to its row
    attributes = []
    for place, fields in _records(folder / "u.item", "|", 4 + len(ATTRIBUTES)):
        number, *genres = _integers(place, [fields[0], *fields[5:]])
        if number in films or not set(genres) <= {0, 1}:
            raise SoftCombiError(f"Film {number} comes twice, or has a genre that is not 0 or 1.", _REMEDY, place)
        films[number] = len(films)
        attributes.append([_release_year(place, fields[2]), *genres])
    rows = []
    for place, fields in _records(folder / "u.data", None, 4):
        user, film, stars, time = _integers(place, fields)
        if film not in films:
            raise SoftCombiError(f"Film {film} is not in u.item.", _REMEDY, place)
        if not 1 <= stars <= 5:
            raise SoftCombiError(f"The rating is {stars}, and not 1 to 5.", _REMEDY, place)
        rows.append((time, user, film, stars))
    table = np.array(attributes)
    years = table[:, 0] - np.fmin.reduce(table[:, 0])
    table[:, 0] = np.nan_to_num(years / (np.fmax.reduce(years) or 1), nan=0.5)
    _, users, film_numbers, star_counts = np.array(sorted(rows)).T
    film_rows = np.array([films[number] for number in film_numbers])
    return Ratings(table, users, film_rows, (star_counts - 1) / 4)


def _records(path: Path, separator: str | None, width: int) -> Iterator[tuple[str, list[str]]]:
    """For each line, its place for an error message and its `width` fields. A `separator` of None is white space."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SoftCombiError(f"It is larger than {MAX_BYTES // 10**6} MB.", _REMEDY, str(path))
        text = path.read_text(encoding="latin-1")
    except OSError as error:
        remedy = "Give the folder that holds u.data and u.item."
        raise SoftCombiError(f"The file cannot be read ({error.strerror}).", remedy, str(path)) from None
    if not text.strip():
        raise SoftCombiError("The file is empty.", _REMEDY, str(path))
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            place = f"{path}, line {number}"
            fields = line.split(separator)
            if len(fields) != width:
                separators = f"'{separator}'" if separator else "tabs"
                raise SoftCombiError(f"It does not have {width} fields parted by {separators}.", _REMEDY, place)
            yield place, fields


def _integers(place: str, fields: list[str]) -> list[int]:
    for field in fields:
        if not field.strip().isdecimal() or len(field) > 18:
            raise SoftCombiError(f"{field[:20]!r} is not a whole number.", _REMEDY, place)
    return [int(field) for field in fields]


def _release_year(place: str, date: str) -> float:
    """The year of a date such as 01-Jan-1995; NaN where there is none."""
    years = re.findall(r"\b\d{4}\b", date)
    if date.strip() and len(years) != 1:
        raise SoftCombiError(f"The date {date[:20]!r} has no year of four digits.", _REMEDY, place)
    return float(years[0]) if years else np.nan
