"""Event sourcing: a campaign's state is the replay of the actions in its journal."""

import threading
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic_core import from_json, to_json

from softcombi_gui import __version__
from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.campaign.state.formats import format_needed
from softcombi_gui.campaign.state.replay import Action, after, is_correction, started
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.store.journal import Head, Journal, Overtaken

ATTEMPTS = 50


class ActionRecord(NamedTuple):
    """What is remembered of an action."""

    number: int
    kind: str
    time: str
    summary: str
    corrections: list[Any]  # those of its updates that replaced a value

    @classmethod
    def of(cls, number: int, action: Action) -> "ActionRecord":
        corrections = [update for update in action.get("updates", ()) if is_correction(update[1], update[3])]
        return cls(number, action["kind"], action["time"], action["summary"], corrections)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The campaign after some number of actions."""

    head: Head
    state: CampaignState
    steps: tuple[ActionRecord, ...]
    done: tuple[ActionRecord, ...] = ()  # what can be undone, the latest last
    undone: tuple[ActionRecord, ...] = ()  # what can be redone, likewise
    # The recipes of undone experiments, by id. They may be on paper in the lab, so their ids mean nothing else.
    spent: Mapping[str, bytes] = field(default_factory=dict)


class Repository:
    """Reads snapshots of one campaign and appends its actions, with optimistic concurrency."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._snapshot: Snapshot | None = None
        self._lock = threading.Lock()

    def start(self, design: str, seed: int, example: str | None) -> None:
        action = {"kind": "start", "summary": "Started the campaign", "id": uuid.uuid4().hex, "seed": seed}
        action |= {"example": example, "design": design}
        self.journal.start(_encoded(action), format_needed(action))

    def snapshot(self) -> Snapshot:
        """The campaign as it is now, whoever changed it last."""
        with self._lock:
            snapshot = self._snapshot
            start, bodies = self.journal.read(snapshot.head if snapshot else Head())
            if snapshot is None or bodies:
                try:
                    snapshot = self._snapshot = self._advanced(snapshot if start.actions else None, bodies)
                except SoftCombiError:
                    raise
                except (LookupError, TypeError, AttributeError, ValueError) as error:
                    raise self.journal.damaged() from error
            return snapshot

    def last_seen(self) -> Snapshot:
        """For what never changes, with no wait for the database."""
        return self._snapshot or self.snapshot()

    def write(
        self,
        compose: Callable[[Snapshot], Action | None],
        alongside: Callable[[CampaignState], AbstractContextManager[Any]] = nullcontext,
    ) -> Action | None:
        """Store the action that `compose` works out from a snapshot, asking again if another writer is quicker.

        `alongside` gets the state that will follow. It is entered before the commit and left after it.
        """
        for _ in range(ATTEMPTS):
            snapshot = self.snapshot()
            if (action := compose(snapshot)) is None:
                return None
            body = _encoded(action)
            advanced = self._advanced(snapshot, [body])  # first, so that nothing is stored that could not be read back
            try:
                with ExitStack() as stack, self.journal.appending(snapshot.head, body, format_needed(action)):
                    stack.enter_context(alongside(advanced.state))
            except Overtaken:
                continue
            self._snapshot = advanced
            return action
        raise SoftCombiError("Others keep changing the campaign.", "Try again.", str(self.journal.location))

    def reversal(self, kind: Literal["undo", "redo"], snapshot: Snapshot) -> Action:
        steps, word = (snapshot.done, "Undid") if kind == "undo" else (snapshot.undone, "Redid")
        if not steps:
            raise SoftCombiError(f"There is nothing to {kind}.", place=str(self.journal.location))
        return {"kind": kind, "summary": f"{word}: {steps[-1].summary}"}

    def _advanced(self, snapshot: Snapshot | None, bodies: Sequence[bytes]) -> Snapshot:
        actions = [from_json(body) for body in bodies]
        if snapshot is None:
            return _replayed(actions, bodies)
        if any(action["kind"] in ("undo", "redo") for action in actions):
            earlier = self.journal.read(Head())[1][: snapshot.head.actions]
            return _replayed([*map(from_json, earlier), *actions], [*earlier, *bodies])
        for action, body in zip(actions, bodies, strict=True):
            head = snapshot.head.after([body])
            step = ActionRecord.of(head.actions, action)
            state = after(snapshot.state, action, head.checksum)
            snapshot = Snapshot(head, state, (*snapshot.steps, step), (*snapshot.done, step), (), snapshot.spent)
        return snapshot


def recipe_mark(rows: Action, row: int) -> bytes:
    """Equal for equal rows of two actions."""
    return to_json([cells[row] for cells in rows["columns"].values()], inf_nan_mode="null")


def _in_force(steps: Sequence[ActionRecord]) -> tuple[list[ActionRecord], list[ActionRecord]]:
    """The steps after the first that count, and those that can be redone."""
    done: list[ActionRecord] = []
    undone: list[ActionRecord] = []
    for step in steps[1:]:
        if step.kind == "undo":
            undone.append(done.pop())
        elif step.kind == "redo":
            done.append(undone.pop())
        else:
            done.append(step)
            undone.clear()
    return done, undone


def _replayed(actions: Sequence[Action], bodies: Sequence[bytes]) -> Snapshot:
    steps = tuple(ActionRecord.of(number, action) for number, action in enumerate(actions, 1))
    done, undone = _in_force(steps)
    counted = {step.number for step in done}
    head = Head().after(bodies[:1])
    state = started(actions[0])
    spent: dict[str, bytes] = {}
    for action, body in zip(actions[1:], bodies[1:], strict=True):
        head = head.after([body])
        if head.actions in counted:
            state = after(state, action, head.checksum)
        elif rows := action.get("rows"):
            pending = [row for row, each in enumerate(rows["states"]) if each == "pending"]
            spent |= {rows["ids"][row]: recipe_mark(rows, row) for row in pending}
    return Snapshot(head, state, steps, tuple(done), tuple(undone), spent)


def _encoded(action: Action) -> bytes:
    stamp = {"time": datetime.now().astimezone().isoformat(timespec="seconds"), "version": __version__}
    return to_json(stamp | dict(action), inf_nan_mode="null", fallback=lambda array: array.tolist())
