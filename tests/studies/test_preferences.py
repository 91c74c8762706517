import numpy as np
import pytest
from scipy.stats import pearsonr

from softcombi_gui import SoftCombiError
from softcombi_gui.cli.app import run_command
from softcombi_gui.jobs import drain
from softcombi_gui.studies.preferences import accuracy, chronological_split, learning_weights, similar_users
from softcombi_gui.studies.ratings import Ratings, predict_ratings, read_movielens, synthetic_ratings


def film(number, title, date, *genres):
    return f"{number}|{title}|{date}||http://example.org/{number}|" + "|".join(str(int(n in genres)) for n in range(19))


FILMS = [film(1, "Café (1990)", "01-Jan-1990", 1, 18), film(5, "unknown", "", 0), film(3, "Ok\x85", "4-Feb-1998", 8)]
RATINGS = ["7\t3\t5\t880000009", "7\t1\t1\t880000001", "2\t5\t4\t880000005"]


def folder_with(folder, films=FILMS, ratings=RATINGS, end="\n"):
    (folder / "u.item").write_bytes((end.join(films) + end).encode("latin-1"))
    (folder / "u.data").write_bytes((end.join(ratings) + end).encode("latin-1"))
    return folder


@pytest.mark.parametrize("end", ["\n", "\r\n", "\n\n"])
def test_movielens_files_are_read_oldest_first(tmp_path, end):
    ratings = read_movielens(folder_with(tmp_path, end=end))
    assert (ratings.users.tolist(), ratings.values.tolist()) == ([7, 2, 7], [0, 0.75, 1])
    rated = ratings.attributes[ratings.films]
    assert rated[:, 0].tolist() == [0, 0.5, 1]
    assert [np.flatnonzero(genres).tolist() for genres in rated[:, 1:]] == [[1, 18], [0], [8]]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"ratings": [*RATINGS, "7,3,5,1"]}, "u.data, line 4: It does not have 4 fields"),
        ({"ratings": ["7\t3\t4.5\t1"]}, "'4.5' is not a whole number"),
        ({"ratings": ["7\t3\t6\t1"]}, "not 1 to 5"),
        ({"ratings": ["7\t9\t3\t1"]}, "Film 9 is not in u.item"),
        ({"ratings": []}, "empty"),
        ({"films": [*FILMS, FILMS[0]]}, "u.item, line 4: Film 1 comes twice"),
        ({"films": [film(1, "A", "1/1/95")]}, "no year of four digits"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(tmp_path, files, words):
    with pytest.raises(SoftCombiError, match=words):
        read_movielens(folder_with(tmp_path, **files))


def test_estimates_and_their_accuracy_by_hand():
    estimates = predict_ratings(np.array([60.0, 40]), np.array([[1, 0], [0.2, 0], [0.5, 1], [1, 1]]))
    assert estimates.tolist() == [0.5, 0, 0.75, 1]
    assert accuracy(estimates, np.array([0.25, 0.25, 0.75, 0.5])) == (0.25, 0.09375, 75)
    assert len(chronological_split(np.arange(518))[1]) == 52  # as for the thesis's user 276


def test_similar_users_are_ranked_by_pearson():
    values = np.random.default_rng(0).integers(5, size=(12, 8)) / 4
    users, films = np.indices(values.shape).reshape(2, -1)
    found = similar_users(Ratings(np.empty(0), users, films, values.ravel()), np.arange(8), 3)
    assert found.tolist() == sorted(range(1, 12), key=lambda user: -pearsonr(values[0], values[user])[0])[:3]


@pytest.mark.parametrize("smoothed", [False, True])
def test_planted_weights_are_recovered(smoothed):
    ratings, planted = synthetic_ratings(np.random.default_rng(3), users=1)
    weights = drain(learning_weights(ratings, np.arange(len(ratings.users)), smoothed, seed=0))
    assert weights.sum() == pytest.approx(100)
    assert np.abs(weights - planted[0]).max() < 5
    assert set(np.argsort(weights)[-5:]) == set(np.argsort(planted[0])[-5:])


def test_the_command_reads_a_folder(tmp_path, capsys):
    ratings, _ = synthetic_ratings(np.random.default_rng(0), users=8, films=120)
    films = [
        film(n + 1, "É", f"01-Jan-{1930 + round(60 * row[0])}", *np.flatnonzero(row[1:]))
        for n, row in enumerate(ratings.attributes)
    ]
    rows = zip(ratings.users + 270, ratings.films + 1, (4 * ratings.values + 1).astype(int), strict=True)
    folder_with(tmp_path, films, ["\t".join(map(str, [*row, time])) for time, row in enumerate(rows)])
    assert run_command(["study", "preferences", "--data", str(tmp_path), "--user", "276"]) == 0
    maes = {line.rsplit(None, 3)[0]: float(line.split()[-3]) for line in capsys.readouterr().out.splitlines()[3:]}
    assert len(maes) == 7
    assert maes["Own ratings"] < maes["Own ratings, always the mean"]
    assert run_command(["study", "preferences", "--data", str(tmp_path)]) == 1
    assert "Users go from 271 to 278" in capsys.readouterr().err


def test_it_says_so_where_always_answering_four_stars_wins(tmp_path, capsys):
    rng = np.random.default_rng(0)
    films = [film(n + 1, "A", f"01-Jan-{1930 + n % 60}", rng.integers(19)) for n in range(100)]
    stars = np.tile([4, 4, 4, 2, 5], 20)
    folder_with(tmp_path, films, [f"1\t{n + 1}\t{given}\t{n}" for n, given in enumerate(stars)])
    assert run_command(["study", "preferences", "--data", str(tmp_path)]) == 0
    # Of five ratings, one is missed by two stars and one by one, and a star is 0.25.
    assert "0.150 for always four stars. Always answering four stars wins." in " ".join(capsys.readouterr().out.split())
