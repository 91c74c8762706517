import threading
from itertools import count

import pytest
from PySide6.QtWidgets import QLabel
from shiboken6 import delete

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import Progress
from softcombi_gui.ui.kit.notices import Notices
from tests.ui.user import pause


def endless(closed):
    try:
        for step in count():
            threading.Event().wait(0.001)
            yield Progress("Counting", step)
    finally:
        closed.append(True)


def test_a_job_runs_on_a_worker_and_reports_in_order_on_the_gui_thread(session, settle):
    seen = []

    def job():
        yield from (Progress("Counting", step) for step in range(50))
        return threading.current_thread()

    session.run(job, seen.append, lambda progress: seen.append((progress.done, threading.current_thread())))
    settle()
    assert seen[:-1] == [(step, threading.main_thread()) for step in range(50)]
    assert seen[-1] is not threading.main_thread()


def test_pause_holds_a_job_and_cancel_ends_it_without_a_result(session, settle, qtbot):
    seen, closed, done, ended = [], [], [], []
    task = session.run(lambda: endless(closed), done.append, seen.append)
    task.ended.connect(lambda: ended.append(True))
    qtbot.waitUntil(lambda: bool(seen))
    task.pause()
    qtbot.wait(100)
    held = len(seen)
    qtbot.wait(50)
    assert len(seen) == held
    task.resume()
    qtbot.waitUntil(lambda: len(seen) > held)
    task.cancel()
    assert ended == [True]
    settle()
    assert (closed, done, ended) == ([True], [], [True])


def test_only_the_latest_view_is_shown_and_it_does_not_wait_for_a_job(session, qtbot):
    shown = []
    session.run(lambda: endless([]))
    for number in range(5):
        session.quick(lambda number=number: number, lambda result: shown.append(result))
    qtbot.waitUntil(lambda: bool(shown))
    assert shown == [4]


def test_a_job_stops_when_its_widget_is_deleted(session, settle, qtbot):
    closed, seen, widget = [], [], QLabel()
    session.run(lambda: endless(closed), on_progress=seen.append, owner=widget)
    qtbot.waitUntil(lambda: bool(seen))
    delete(widget)
    settle()
    assert closed


def test_other_work_is_relayed_while_a_result_waits_in_a_dialog(session, settle):
    seen = []

    def in_a_dialog(result):
        session.quick(lambda: "inner", seen.append)
        while not seen:
            pause(20)
        seen.append(result)

    session.run(lambda: "outer", in_a_dialog).ended.connect(lambda: seen.append("ended"))
    settle()
    assert seen == ["inner", "outer", "ended"]


def test_a_mistake_is_shown_in_place_and_a_fault_is_not_swallowed(session, settle, qtbot):
    def mistake():
        raise SoftCombiError("<b> is unknown.", "Remove it.")

    qtbot.addWidget(notices := Notices())
    session.run(mistake, on_error=notices.failure)
    settle()
    assert notices["failure"] == "<b> is unknown. Remove it."
    with pytest.raises(KeyError):
        notices.failure(KeyError())
