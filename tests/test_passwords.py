"""A database's URL, given where a file is expected, does not give its password away."""

import traceback
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from softcombi_gui import Campaign, Library, SoftCombiError, rehearse
from softcombi_gui.cli.app import run_command
from softcombi_gui.errors import without_passwords
from tests.campaign.lab import design, started

URL = "postgresql://me:secret@server/lab"
SPELLINGS = [str, lambda url: str(PurePosixPath(url)), lambda url: str(PureWindowsPath(url))]


@pytest.mark.parametrize("spelt", [*SPELLINGS, lambda url: repr(str(PureWindowsPath("C:/work", url)))])
@pytest.mark.parametrize("password", ["secret", "top secret", "top@secret", "12 se:cr/et", "12/secret"])
def test_only_the_password_is_taken_out(spelt, password):
    text = without_passwords(f"See {spelt(f'postgresql+psycopg://me:{password}@server:5432/lab')} now")
    assert text == f"See {spelt('postgresql+psycopg://me@server:5432/lab')} now"


def test_a_password_among_the_options_is_taken_out():
    assert without_passwords("'postgresql://server/lab?password=it'secret'.") == "'postgresql://server/lab'."
    assert without_passwords("postgresql://server/lab?sslpassword=a&password=b") == "postgresql://server/lab"


@pytest.mark.parametrize(
    "text",
    [
        r"C:\data\Pt:Sn@SiO2.xlsx",
        "postgresql://me@server:5432/lab, campaign 'Au@TiO2'",
        "postgresql://me@[::1]:5432/lab, campaign 'Au@TiO2'",
        "Ratio 1:2 of Pd@C: https://example.org/a",
    ],
)
def test_other_text_stays(text):
    assert without_passwords(text) == text


@pytest.mark.parametrize("spelt", SPELLINGS[1:])
def test_no_error_in_python_has_it(spelt, tmp_path):
    campaign = started(tmp_path / "c.softcombi")
    url = Path(spelt(URL))
    for mistake in (
        lambda: Campaign.open(url),
        lambda: Campaign.open(url, name="gold"),
        lambda: Campaign.open(tmp_path / url),
        lambda: Campaign.create(url, design(), name="gold"),
        lambda: Campaign.create(tmp_path / "d.softcombi", url),
        lambda: campaign.export(url),
        lambda: campaign.report(url),
        lambda: rehearse(url),
        lambda: Library(tmp_path).load(url),
    ):
        with pytest.raises(SoftCombiError) as refusal:
            mistake()
        assert "secret" not in "".join([repr(refusal.value), *traceback.format_exception(refusal.value)])


@pytest.mark.parametrize(
    "command",
    ["check URL", "import C URL", "learn C URL", "revise C --design URL", "export C --out URL", "design C --out URL"],
)
def test_no_command_prints_it(command, tmp_path, capsys):
    words = {"C": str(started(tmp_path / "c.softcombi").path), "URL": URL}
    assert run_command([words.get(word, word) for word in command.split()]) == 1
    printed = "".join(capsys.readouterr())
    assert "me@server" in printed
    assert "secret" not in printed
