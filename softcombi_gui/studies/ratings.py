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
MOST_BYTES = 50_000_000
_REMEDY = "Use u.data and u.item as they come in MovieLens 100k."


@dataclass(frozen=True, eq=False)
class Ratings:
    """An entry for each rating, oldest first."""

    attributes: Floats  # (films, ATTRIBUTES), each from 0 to 1
    users: Ints
    films: Ints  # rows of `attributes`
    values: Floats  # one star is 0, and five are 1


def predicted(weights: Floats, attributes: Floats) -> Floats:
    """(sets of weights, films): equation 6.10 of Valero (2010), rounded to whole stars."""
    return np.asarray(np.floor(weights @ attributes.T / 25 + 0.5) / 4)


def made_up(rng: np.random.Generator, users: int = 120, films: int = 1_600) -> tuple[Ratings, Floats]:
    """Ratings, and the weights behind them for each user from 1 on. Users fall into four kinds of taste."""
    attributes = (rng.random((films, len(ATTRIBUTES))) < 0.4).astype(float)
    attributes[:, 0] = rng.random(films)
    tastes = np.zeros((4, len(ATTRIBUTES)))
    for taste in tastes:
        taste[rng.choice(len(taste), 5, replace=False)] = rng.dirichlet(np.full(5, 6))
    weights = 95 * tastes[np.arange(users) % len(tastes)] + 5 * rng.dirichlet(np.ones(len(ATTRIBUTES)), users)
    who, what = rng.permutation(np.argwhere(rng.random((users, films)) < 0.55)).T
    liking = (weights[who] * attributes[what]).sum(axis=1) / 100 + rng.normal(0, 0.04, len(who))
    return Ratings(attributes, who + 1, what, np.clip(np.round(4 * liking), 0, 4) / 4), weights


def read_movielens(folder: Path) -> Ratings:
    films: dict[int, int] = {}
    attributes = []
    for place, fields in _records(folder / "u.item", "|", 4 + len(ATTRIBUTES)):
        number, *genres = _wholes(place, [fields[0], *fields[5:]])
        if number in films or not set(genres) <= {0, 1}:
            raise SoftCombiError(f"Film {number} comes twice, or has a genre that is not 0 or 1.", _REMEDY, place)
        films[number] = len(films)
        attributes.append([_released(place, fields[2]), *genres])
    rows = []
    for place, fields in _records(folder / "u.data", None, 4):
        user, film, stars, time = _wholes(place, fields)
        if film not in films:
            raise SoftCombiError(f"Film {film} is not in u.item.", _REMEDY, place)
        if not 1 <= stars <= 5:
            raise SoftCombiError(f"The rating is {stars}, and not 1 to 5.", _REMEDY, place)
        rows.append((time, user, film, stars))
    table = np.array(attributes)
    dates = table[:, 0] - np.fmin.reduce(table[:, 0])
    table[:, 0] = np.nan_to_num(dates / (np.fmax.reduce(dates) or 1), nan=0.5)
    _, users, numbers, values = np.array(sorted(rows)).T
    return Ratings(table, users, np.array([films[number] for number in numbers]), (values - 1) / 4)


def _records(path: Path, separator: str | None, width: int) -> Iterator[tuple[str, list[str]]]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise SoftCombiError(f"It is larger than {MOST_BYTES // 10**6} MB.", _REMEDY, str(path))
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
                parted = f"'{separator}'" if separator else "tabs"
                raise SoftCombiError(f"It does not have {width} fields parted by {parted}.", _REMEDY, place)
            yield place, fields


def _wholes(place: str, fields: list[str]) -> list[int]:
    for field in fields:
        if not field.strip().isdecimal() or len(field) > 18:
            raise SoftCombiError(f"{field[:20]!r} is not a whole number.", _REMEDY, place)
    return [int(field) for field in fields]


def _released(place: str, date: str) -> float:
    """The year of a date such as 01-Jan-1995; NaN where there is none."""
    years = re.findall(r"\b\d{4}\b", date)
    if date.strip() and len(years) != 1:
        raise SoftCombiError(f"The date {date[:20]!r} has no year of four digits.", _REMEDY, place)
    return float(years[0]) if years else np.nan
