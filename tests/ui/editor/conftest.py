import pytest

from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.ui.editor.panel import DesignPanel
from tests.ui.editor.driving import Driver


@pytest.fixture
def open_editor(qtbot, session):
    """Call it to show one more editor on the session, and get its driver."""

    def opened():
        panel = DesignPanel(session, *filter(None, DesignPanel.parts(session)))
        qtbot.addWidget(panel)
        panel.resize(1190, 640)
        with qtbot.waitActive(panel):
            panel.show()
            panel.activateWindow()
        return Driver(qtbot, panel)

    return opened


@pytest.fixture
def user(open_editor):
    """At an empty editor."""
    return open_editor()


@pytest.fixture
def gold(user, qtbot):
    """At an editor into which the gold example has been imported."""
    with qtbot.waitSignal(user.panel.document.reset, timeout=60_000):
        user.panel.import_file(EXAMPLES["gold"].design_path)
    return user
