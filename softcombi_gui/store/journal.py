"""A campaign's event log: an append-only list of actions, each added in one transaction.

Concurrency is optimistic. A writer names the `Head` that it has read, and gets `Overtaken` if the log has moved on.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple
from zlib import crc32

from sqlalchemy import Connection, Engine, NullPool, bindparam, create_engine, func, inspect, select
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.file_locks import wait_for_release
from softcombi_gui.file_names import check_new_name
from softcombi_gui.store.failures import BUSY, DAMAGED, FOREIGN, to_user_error
from softcombi_gui.store.location import EXAMPLE_URL, Location
from softcombi_gui.store.schema import FORMAT, actions, campaigns, metadata

TIMEOUT_SECONDS = 10  # to wait for another writer, or for a server
SILENCE_SECONDS = 60  # after which a server and its client give each other up; a large sheet is written in less
MOST_BYTES = 900_000_000  # of one action; SQLite and PostgreSQL stop at a gigabyte

# TCP's probes of a silent peer: the first after half of the time, and three in the other half.
_KEEPALIVES = {
    "keepalives_idle": SILENCE_SECONDS // 2,
    "keepalives_interval": SILENCE_SECONDS // 6,
    "keepalives_count": 3,
}

_THIS_CAMPAIGN = campaigns.c.name == bindparam("campaign")
_SELECT_FORMAT = select(campaigns.c.format).where(_THIS_CAMPAIGN)
_SELECT_HEAD = select(campaigns.c.actions, campaigns.c.checksum, campaigns.c.format).where(_THIS_CAMPAIGN)
_SELECT_BODIES = (
    select(actions.c.body)
    .where(actions.c.campaign == bindparam("campaign"), actions.c.number.between(bindparam("first"), bindparam("last")))
    .order_by(actions.c.number)
)
# A compare-and-swap: it updates no row unless the head is still the one that the writer has seen.
_ADVANCE_HEAD = campaigns.update().where(
    _THIS_CAMPAIGN,
    campaigns.c.format <= FORMAT,
    campaigns.c.actions == bindparam("seen_actions"),
    campaigns.c.checksum == bindparam("seen_checksum"),
)
_INSERT_ACTION = actions.insert()


class Head(NamedTuple):
    """The version of a journal: how many actions it holds, and the running CRC-32 of their bodies."""

    actions: int = 0
    checksum: int = 0

    def after(self, bodies: Sequence[bytes]) -> "Head":
        """The head once these actions have been appended."""
        checksum = self.checksum
        for body in bodies:
            checksum = crc32(body, checksum)
        return Head(self.actions + len(bodies), checksum)


class Overtaken(Exception):
    """A write conflict: someone else has written since the journal was read."""


class Journal:
    """Reads and appends the actions of one campaign. An action's body is JSON, which is not interpreted here.

    It holds no connection between calls, so any thread may use it and the file may be copied at any time.
    """

    def __init__(self, location: Location) -> None:
        self.location = location
        self._engine = _engine_for(location)
        self._this_campaign = {"campaign": location.name}

    def start(self, body: bytes, needs_format: int = 1) -> None:
        """Make the campaign, with its first action. What exists is never overwritten."""
        path = self.location.path
        place = str(self.location)
        already_exists = SoftCombiError(
            "It exists already, and is never overwritten.", "Open it, or choose another name.", place
        )
        if not path and not self.location.name:
            raise SoftCombiError("A campaign on a server needs a name.", "Give it one (--name).", place)
        if path:
            check_new_name(path)
            try:
                # An empty file is what a killed process leaves, and what some file dialogs make.
                with path.open("ab") as file:
                    if file.tell():
                        raise already_exists
            except OSError as error:
                remedy = "Choose a folder that exists and that you may write in."
                raise SoftCombiError(f"The file cannot be made ({error.strerror}).", remedy, place) from None
        try:
            with self._transaction() as connection:
                metadata.create_all(connection)
                row = {"name": self.location.name, "format": needs_format} | Head().after([body])._asdict()
                try:
                    connection.execute(campaigns.insert(), row)
                except IntegrityError:
                    raise already_exists from None
                connection.execute(_INSERT_ACTION, self._this_campaign | {"number": 1, "body": body.decode()})
        finally:
            with suppress(OSError):
                if path and not path.stat().st_size:
                    path.unlink()

    def names(self) -> list[str]:
        """The names of all the campaigns in the database."""
        with self._connection() as connection:
            if not inspect(connection).has_table(campaigns.name):
                return []
            return list(connection.scalars(select(campaigns.c.name).order_by(campaigns.c.name)))

    def check(self) -> None:
        """Make sure that the campaign exists and that this version can read it, assuming little of its tables."""
        name = self.location.name
        if not self.location.path and name not in (names := self.names()):
            cause = "There is no such campaign." if name else "The campaign's name (--name) is missing."
            raise SoftCombiError(cause, suggest(name, names) if names else "Create it first.", str(self.location))
        with self._connection() as connection:
            self._check_format(connection.scalar(_SELECT_FORMAT, self._this_campaign))

    def read(self, seen: Head) -> tuple[Head, list[bytes]]:
        """A head, and the bodies of the actions that follow it.

        The head is `seen`, unless the file has been replaced in the meantime. Then it is `Head()`, with every action.
        """
        with self._connection() as connection:
            count, checksum, version = connection.execute(_SELECT_HEAD, self._this_campaign).first() or (0, 0, None)
            self._check_format(version)
            if (count, checksum) == seen:
                return seen, []
            # First try only the new actions. If the checksum disagrees, read from the beginning.
            for start in dict.fromkeys([seen, Head()]):
                found = connection.scalars(
                    _SELECT_BODIES, self._this_campaign | {"first": start.actions + 1, "last": count}
                )
                bodies = [str(body).encode() for body in found]
                if start.after(bodies) == (count, checksum):
                    return start, bodies
        raise self.damaged()

    @contextmanager
    def appending(self, seen: Head, body: bytes, needs_format: int = 1) -> Iterator[None]:
        """Add an action after `seen`, or raise `Overtaken`. It is committed when the block ends, unless that raises.

        The campaign's format is raised to `needs_format`, so that older versions refuse what they would misread.
        """
        if len(body) > MOST_BYTES:
            raise SoftCombiError("That is too much to store at once.", "Load it in several parts.", str(self.location))
        head = seen.after([body])
        with self._transaction() as connection:
            expected = {"seen_actions": seen.actions, "seen_checksum": seen.checksum}
            if not connection.execute(_ADVANCE_HEAD, self._this_campaign | expected | head._asdict()).rowcount:
                raise Overtaken
            if needs_format > 1:
                older = campaigns.update().where(_THIS_CAMPAIGN, campaigns.c.format < needs_format)
                connection.execute(older.values(format=needs_format), self._this_campaign)
            connection.execute(_INSERT_ACTION, self._this_campaign | {"number": head.actions, "body": body.decode()})
            yield

    def damaged(self) -> SoftCombiError:
        return SoftCombiError(*DAMAGED, str(self.location))

    def _check_format(self, version: object) -> None:
        if isinstance(version, int) and version > FORMAT:
            cause = f"A newer SoftCombi wrote this campaign (format {version}). It has been left as it is."
            raise SoftCombiError(cause, "Update SoftCombi to open it.", str(self.location))
        if version not in range(1, FORMAT + 1):
            raise SoftCombiError(*FOREIGN, str(self.location))

    @contextmanager
    def _connection(self, writing: bool = False) -> Iterator[Connection]:
        # SQLite would make a file that is missing. Unlike `Path.is_file`, this never raises.
        if (path := self.location.path) and not os.path.isfile(path):  # noqa: PTH113
            remedy = "Check its name, and that you may use its folder."
            raise SoftCombiError("There is no such campaign file.", remedy, str(path))
        # SQLite would open a file that a backup is reading as read-only.
        if path and not wait_for_release(path, writing, TIMEOUT_SECONDS):
            raise SoftCombiError(*BUSY, str(path))
        try:
            with self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise to_user_error(error, self.location) from None
        except UnicodeDecodeError:  # of SQLite's own message about a damaged table definition
            raise self.damaged() from None

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with self._connection(writing=True) as connection, connection.begin():
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("PRAGMA fullfsync = ON")  # macOS does not flush the disk otherwise
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif connection.dialect.name == "postgresql":
                connection.execute(
                    select(*(func.set_config(name, str(value), True) for name, value in _time_limits().items()))
                )
            yield connection


def _time_limits() -> dict[str, int]:
    """PostgreSQL's settings for a write. Without them, a writer that drops out locks its campaign for two hours."""
    return {
        "lock_timeout": TIMEOUT_SECONDS * 1000,
        "idle_in_transaction_session_timeout": SILENCE_SECONDS * 1000,
        # In the middle of a statement the writer is not idle.
        **{f"tcp_{name}": value for name, value in _KEEPALIVES.items()},
    }


def _engine_for(location: Location) -> Engine:
    options: dict[str, Any] = {
        "sqlite": {"timeout": TIMEOUT_SECONDS, "isolation_level": None},
        "postgresql": {"connect_timeout": TIMEOUT_SECONDS, "client_encoding": "utf8", **_KEEPALIVES},
    }
    try:
        arguments = options.get(location.url.get_backend_name(), {})
        return create_engine(location.url, poolclass=NullPool, connect_args=arguments)
    except ImportError as error:
        cause = f"The driver for this database ({error.name}) is not installed."
        remedy = 'Install it. For PostgreSQL: pip install "softcombi[postgresql]".'
    except ArgumentError:
        cause = "This kind of database is not known."
        remedy = f"Write the URL like {EXAMPLE_URL}."
    raise SoftCombiError(cause, remedy, location.address)
