import os
import uuid
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, QSettings, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel
from sqlalchemy import make_url

from softcombi_gui import Campaign
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.ui.error_log import log_path
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.shell.pages import PANELS, STUDIES
from softcombi_gui.ui.shell.recent import recent_campaigns
from softcombi_gui.ui.shell.status_bar import WARMING

DESIGN = EXAMPLES["odhp"].design_path


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    event = QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, data, *held)
    user.window.dropEvent(event)
    return event.isAccepted()


def told(user, qtbot):
    """The text of the error dialog, which is then closed."""
    qtbot.waitUntil(lambda: user.window.error_reporter.dialog is not None, timeout=20_000)
    dialog = user.window.error_reporter.dialog
    text = dialog.text() + dialog.detailedText()
    dialog.accept()
    return text


def test_panels_that_need_a_campaign_wait_for_one(user):
    enabled = lambda: [name for name, entry in user.window.side.buttons.items() if entry.isEnabled()]  # noqa: E731
    assert enabled() == ["Home", "Design", "Model"]
    user.click("Propane to propene")
    assert enabled() == ["Home", *PANELS]
    assert user.window.windowTitle() == "Propane to propene – SoftCombi"
    user.choose("Close campaign")
    assert (enabled(), user.page) == (["Home", "Design", "Model"], user.window.welcome)


def test_trying_an_example_twice_keeps_the_first_campaign(user):
    for _ in range(2):
        user.go("Home")
        user.window.welcome.tiles["ridges"].click()
        user.settle()
    assert [each.title for each in recent_campaigns()] == ["Ridges 2", "Ridges"]
    assert [link.text() for link in user.window.welcome.recent] == ["Ridges 2", "Ridges"]


def test_a_recent_campaign_that_is_gone_says_so_and_leaves_the_list(user, qtbot, tmp_path):
    path = Campaign.create(tmp_path / "gone.softcombi", DESIGN).path
    user.open(path)
    user.choose("Close campaign")
    path.unlink()
    user.click("gone", settle=False)
    assert "gone.softcombi" in told(user, qtbot)
    assert (recent_campaigns(), user.page, path.exists()) == ([], user.window.welcome, False)


def test_dropped_files_go_where_they_belong(user, qtbot, tmp_path):
    assert not drop(user, tmp_path / "photo.png")
    (tmp_path / "results.CSV").write_text("T,Yield\n20,1\n40,2\n", encoding="utf-8")
    assert drop(user, tmp_path / "results.CSV")
    user.settle()
    assert user.dialog.windowTitle() == "New campaign from results.CSV"
    user.dialog.reject()
    drop(user, DESIGN)
    user.settle()
    assert user.page.document.root.name == Campaign.create(tmp_path / "a.softcombi", DESIGN).design.name
    drop(user, tmp_path / "a.softcombi")
    user.settle()
    assert user.session.campaign.name == "a"


def test_starting_a_campaign_never_replaces_one(user, qtbot, answers, tmp_path):
    path = Campaign.create(tmp_path / "taken.softcombi", EXAMPLES["gold"].design_path).path
    before = path.read_bytes()
    answers += [DESIGN, path]
    user.click("New from a design file…")
    user.click("Start campaign", settle=False)
    assert "taken.softcombi" in told(user, qtbot)
    assert (path.read_bytes(), user.session.campaign, user.page) == (before, None, user.window.pages.pages["Design"])


def test_an_unexpected_error_is_shown_and_logged_and_the_window_lives_on(user, qtbot):
    user.session.run(lambda: {}["<b>missing γ"])
    assert "KeyError: '<b>missing γ'" in told(user, qtbot)
    assert "KeyError: '<b>missing γ'" in log_path().read_text(encoding="utf-8")
    user.click("Ridges")
    assert user.session.campaign


def test_an_unexpected_error_shows_and_logs_no_password(user, qtbot):
    user.session.run(lambda: Path("postgresql://me:secret@server/lab").read_bytes())
    for text in (told(user, qtbot), log_path().read_text(encoding="utf-8")):
        assert "me@server" in text
        assert "secret" not in text


def test_the_strip_notices_what_another_program_did(user, tmp_path):
    other = Campaign.create(tmp_path / "shared.softcombi", DESIGN)
    user.open(other.path)
    status_bar = user.window.status_bar
    assert (status_bar.headline.text(), status_bar.next_step.text()) == (
        other.status().headline,
        "Propose generation 1",
    )
    other.propose(5)
    status_bar.look_for_changes()
    user.settle()
    assert (status_bar.headline.text(), status_bar.next_step.text()) == (
        "Generation 1: 5 awaiting results",
        "Load results",
    )


def test_compiling_shows_as_warming_up(user):
    import numba

    user.window.warm_up.watch()
    user.session.prepare(lambda: numba.njit(lambda x: x + 1)(1))
    user.waitUntil(lambda: WARMING in user.window.status_bar.activity.text())
    user.waitUntil(lambda: not user.window.status_bar.activity.text())


def test_theme_and_geometry_are_remembered(user, new_user):
    user.choose("Dark")
    user.window.resize(790, 610)
    size = user.window.size()
    user.window.close()
    assert (theme.chosen_mode(), theme.colours()) == ("dark", theme.DARK)
    assert new_user(size=None).window.size() == size
    QSettings().setValue("theme", "mauve")
    assert theme.chosen_mode() == "system"


def test_every_page_fits_a_small_screen_and_is_reached_by_keyboard(user):
    user.click("Gold catalyst")
    user.window.activateWindow()
    user.waitUntil(lambda: QApplication.activeWindow() is user.window)
    for number, name in enumerate(PANELS, 1):
        QTest.keyClick(user.window, str(number), Qt.KeyboardModifier.ControlModifier)
        user.settle()
        assert user.page is user.window.pages.pages[name]
    user.choose(STUDIES)
    least = user.window.minimumSizeHint()
    assert least.width() <= 1280 and least.height() <= 660


@pytest.mark.parametrize("width", [1100, 1280])
def test_no_word_is_cut_off_an_example(new_user, width):
    user = new_user((width, 720))
    user.settle()
    for tile in user.window.welcome.tiles.values():
        for words in tile.findChildren(QLabel):
            assert tile.rect().contains(words.geometry())
            assert words.width() >= words.minimumSizeHint().width(), words.text()
            assert words.height() >= words.heightForWidth(words.width()), words.text()


def test_the_manual_opens_offline_with_its_pictures_and_links(user):
    user.click("Ten-minute tutorial")
    manual = user.dialog
    assert manual.page == "tutorial" and "Start campaign" in manual.reader.toPlainText()
    picture = manual.reader.document().resource(2, QUrl("images/tutorial-design.png"))
    assert 0 < picture.deviceIndependentSize().width() <= manual.reader.viewport().width()
    manual.reader.anchorClicked.emit(QUrl("window.md#keyboard"))
    assert manual.page == "window" and manual.reader.verticalScrollBar().value() > 0
    manual.search.setText("overpotential")
    assert manual.page == "tutorial"
    assert "overpotential" in manual.reader.textCursor().selectedText().lower()


@pytest.mark.parametrize("address", ["", "lab-server", "postgresql://lab-server/catalysis"])
def test_an_incomplete_server_address_is_refused_before_any_connection(user, address):
    user.click("Open on a server…")
    user.dialog.address.setText(address)
    user.dialog.password.setText("secret")
    user.dialog.name.setText("gold")
    user.click("Open")
    assert "incomplete" in user.dialog.notices


@pytest.mark.skipif(not os.environ.get("SOFTCOMBI_TEST_DATABASE"), reason="needs a server: run under .ci/postgres")
def test_a_campaign_on_a_server_is_created_and_reopened_and_its_password_is_not_kept(user):
    url, name = make_url(os.environ["SOFTCOMBI_TEST_DATABASE"]), f"Gold {uuid.uuid4().hex[:8]}"
    user.choose("New campaign on a server")
    user.page.import_file(DESIGN)
    user.settle()
    user.click("Start campaign")
    user.dialog.address.setText(url._replace(password=None).render_as_string())
    user.dialog.password.setText(url.password)
    user.dialog.name.setText(name)
    user.click("Create")
    user.click("Propose")
    user.click("Accept")
    user.choose("Close campaign")
    user.click(name)
    user.dialog.password.setText("not it")
    user.click("Open")
    assert "not it" not in user.dialog.notices["failure"]
    user.dialog.password.setText(url.password)
    user.click("Open")
    assert len(user.column("Id")) == 12
    assert not [key for key in QSettings().allKeys() if url.password in str(QSettings().value(key))]
