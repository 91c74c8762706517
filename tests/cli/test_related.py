from softcombi_gui import Campaign
from softcombi_gui.cli.app import run_command
from tests.campaign.lab import design
from tests.campaign.test_related import PAPER, PLACED


def test_a_source_is_tried_added_listed_matched_and_removed(tmp_path, monkeypatch, capsys):
    def softcombi(*arguments, status=0):
        assert run_command([arguments[0], "c.softcombi", *arguments[1:]]) == status
        return "".join(capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    campaign = Campaign.create("c.softcombi", design())
    PAPER.rename(columns={"Conversion": "CO2 conversion"}).to_csv("paper.csv", index=False)
    assert "no related work" in softcombi("related")
    assert "likely 'CO2 conversion' as 'Conversion'" in softcombi("learn", "paper.csv", status=1)
    assert "3 rows. Nothing was stored" in softcombi("learn", "paper.csv", "--accept", "--dry-run")
    assert not campaign.history().related
    softcombi("learn", "paper.csv", "--as", "Smith", "--match", "CO2 conversion=Conversion")
    assert campaign.history().related["Smith"].recipes.tolist() == PLACED
    assert softcombi("related").splitlines()[1].split()[:5] == ["Smith", "not", "yet", "tested", "3"]
    assert "Method:Milling" in softcombi("related", "Smith")
    softcombi("related", "Smith", "--match", "Method:Milling=Dry")
    assert campaign.history().related["Smith"].recipes[:, 3].tolist() == [0, 1, 2]
    assert "Did you mean 'Smith'" in softcombi("related", "Smyth", "--remove", status=1)
    softcombi("related", "Smith", "--remove")
    assert not campaign.history().related
