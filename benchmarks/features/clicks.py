"""What the user does in the window. Each yields once, between getting ready and the click that is timed."""

from pathlib import Path

from benchmarks.features.inputs import CAMPAIGN, SHEET
from softcombi_gui import Campaign
from softcombi_gui.strategies.request import request_for
from softcombi_gui.ui.insight.panel import TOPICS
from softcombi_gui.ui.optimise.steering import Steering
from tests.ui.user import pause

STEERING = ("hold", "near", "near_count", "stock", "batch_mass")


def _reopened(user):
    """Forget what the window has worked out, as new results make it do."""
    user.go("Home")
    user.session.set_campaign(Campaign.open(CAMPAIGN))
    user.settle()


def _optimise(user, size, **settings):
    _reopened(user)
    form = user.go("Optimise").settings
    steering = {name: settings[name] for name in STEERING if name in settings}
    form.set_request(request_for(size, **settings), user.session.history.design)
    form.set_steering(Steering(steering))


def _propose(user, button="Propose"):
    user.click(button)
    assert user.page.controller.review and "failure" not in user.page.notices


def proposing(size, **settings):
    def steps(user, _):
        _optimise(user, size, **settings)
        yield
        _propose(user)

    return steps


def from_a_list(user, answers):
    _optimise(user, 24)
    answers.append(Path("list.csv").resolve())
    user.click("Steer this generation…")
    yield
    user.click("Browse…")
    user.click("Apply")
    _propose(user)


def reworking(button):
    def steps(user, _):
        _optimise(user, 24)
        _propose(user)
        user.click_cell(2, "Recipe")
        yield
        if button == "Edit…":
            user.click(button)
            user.dialog.form.editors["Cu"].setText("7")
        _propose(user, "Apply" if button == "Edit…" else button)

    return steps


def _tab(user, topic):
    panel = user.go("Insight")
    _reopened(user)
    panel.tabs.setCurrentIndex(list(TOPICS).index(topic))
    return panel


def _show(user, panel, topic):
    user.go("Insight")
    user.waitUntil(lambda: user.session.idle and not panel.pages[topic].busy)
    assert "failure" not in panel.pages[topic].notices


def looking(topic):
    def steps(user, _):
        panel = _tab(user, topic)
        yield
        _show(user, panel, topic)

    return steps


def pressing(topic, *buttons, file=None):
    """Buttons on a tab of Insight, once it is shown."""

    def steps(user, answers):
        _show(user, _tab(user, topic), topic)
        answers += [Path(file).resolve()] if file else []
        yield
        for button in buttons:
            user.click(button)
        user.waitUntil(lambda: not user.dialog)
        assert not file or Path(file).exists()

    return steps


def confirming(user, _):
    _show(user, _tab(user, "Safe window"), "Safe window")
    before = user.session.history
    yield
    user.click("Add 3 confirmation runs", settle=False)
    user.waitUntil(lambda: user.session.history is not before)


def opening(user, _):
    user.session.set_campaign(None)
    yield
    user.open(Path(CAMPAIGN).resolve())


def from_sheet(user, answers):
    answers += [Path(SHEET).resolve(), Path(CAMPAIGN).resolve()]
    yield
    user.click("New from a spreadsheet…")
    user.click("Start campaign", settle=False)
    user.waitUntil(lambda: user.session.campaign)


def loading(user, _):
    user.go("Experiments")
    yield
    user.window.open_file(Path(SHEET).resolve())
    user.settle()
    for question in user.dialog.questions.rows.values():
        question.likely.click()
    before = user.session.history
    user.click("Load", settle=False)
    user.waitUntil(lambda: user.session.history is not before)


def exporting(file, dispensing=False):
    def steps(user, answers):
        user.go("Experiments")
        user.click("Export sheet…")
        user.dialog.batch_mass.setValue(2)
        user.dialog.dispensing.setChecked(dispensing)
        answers.append(Path(file).resolve())
        yield
        user.click("Export…")
        assert Path(file).exists()

    return steps


def curves(user, _):
    user.go("Experiments")
    yield
    user.click("Curves")


def learning(user, answers):
    user.go("Model").show_tab("Related work")
    answers.append(Path(SHEET).resolve())
    yield
    user.click("Add a campaign or a sheet…")
    user.click("Learn from it")
    assert user.session.history.related


def trust(user, _):
    _reopened(user)
    yield
    user.go("Model").show_tab("Related work")
    user.settle()


def searching(user, _):
    user.go("Model").show_tab("Search")
    pause(50)
    yield
    user.click("Search")


def rehearsing(user, _):
    user.go("Optimise")
    user.click("Rehearse…")
    user.dialog.form.set_values({"sizes": (12,), "campaigns": 2})
    yield
    user.click("Rehearse")
    assert "advice" in user.dialog.notices
