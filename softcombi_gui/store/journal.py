"""A campaign in the database: a list of actions that only ever grows, by one transaction each."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple
from zlib import crc32

from sqlalchemy import Connection, Engine, NullPool, bindparam, create_engine, inspect, select
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.store.failures import DAMAGED, FOREIGN, explain
from softcombi_gui.store.location import EXAMPLE_URL, Location
from softcombi_gui.store.schema import FORMAT, actions, campaigns, metadata

PATIENCE = 10  # seconds to wait for another writer, or for a server
MOST_BYTES = 900_000_000  # of one action; SQLite and PostgreSQL stop at a gigabyte

_MINE = campaigns.c.name == bindparam("campaign")
_FORMAT = select(campaigns.c.format).where(_MINE)
_HEAD = select(campaigns.c.actions, campaigns.c.checksum, campaigns.c.format).where(_MINE)
_BODIES = (
    select(actions.c.body)
    .where(actions.c.campaign == bindparam("campaign"), actions.c.number.between(bindparam("first"), bindparam("last")))
    .order_by(actions.c.number)
)
_ADVANCE = campaigns.update().where(
    _MINE,
    campaigns.c.format == FORMAT,
    campaigns.c.actions == bindparam("seen_actions"),
    campaigns.c.checksum == bindparam("seen_checksum"),
)
_APPEND = actions.insert()


class Head(NamedTuple):
    """Identifies all that a journal holds at one moment."""

    actions: int = 0
    checksum: int = 0

    def after(self, bodies: Sequence[bytes]) -> "Head":
        checksum = self.checksum
        for body in bodies:
            checksum = crc32(body, checksum)
        return Head(self.actions + len(bodies), checksum)


class Overtaken(Exception):
    """Someone else has written since the journal was read."""


class Journal:
    """Holds no connection between calls, so any thread may use it and the file may be copied at any time."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self._engine = _engine_for(location)
        self._mine = {"campaign": location.name}

    def start(self, body: bytes) -> None:
        """Make the campaign, with its first action. What exists is never overwritten."""
        path = self.location.path
        place = str(self.location)
        taken = SoftCombiError(
            "It exists already, and is never overwritten.", "Open it, or choose another name.", place
        )
        if not path and not self.location.name:
            raise SoftCombiError("A campaign on a server needs a name.", "Give it one (--name).", place)
        if path:
            try:
                # An empty file is what a killed process leaves, and what some file dialogs make.
                with path.open("ab") as file:
                    if file.tell():
                        raise taken
            except OSError as error:
                remedy = "Choose a folder that exists and that you may write in."
                raise SoftCombiError(f"The file cannot be made ({error.strerror}).", remedy, place) from None
        try:
            with self._transaction() as connection:
                metadata.create_all(connection)
                row = {"name": self.location.name, "format": FORMAT} | Head().after([body])._asdict()
                try:
                    connection.execute(campaigns.insert(), row)
                except IntegrityError:
                    raise taken from None
                connection.execute(_APPEND, self._mine | {"number": 1, "body": body.decode()})
        finally:
            with suppress(OSError):
                if path and not path.stat().st_size:
                    path.unlink()

    def names(self) -> list[str]:
        """Of all the campaigns in the database."""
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
            self._check_format(connection.scalar(_FORMAT, self._mine))

    def read(self, seen: Head) -> tuple[Head, list[bytes]]:
        """The actions that follow `seen`, and the head that they follow. That is `Head()`, and they are all the
        actions, if the file has been replaced in the meantime."""
        with self._connection() as connection:
            count, checksum, version = connection.execute(_HEAD, self._mine).first() or (0, 0, None)
            self._check_format(version)
            if (count, checksum) == seen:
                return seen, []
            for start in dict.fromkeys([seen, Head()]):
                found = connection.scalars(_BODIES, self._mine | {"first": start.actions + 1, "last": count})
                bodies = [str(body).encode() for body in found]
                if start.after(bodies) == (count, checksum):
                    return start, bodies
        raise self.damaged()

    @contextmanager
    def appending(self, seen: Head, body: bytes) -> Iterator[None]:
        """Add an action after `seen`. It is committed when the block ends, unless that raises."""
        if len(body) > MOST_BYTES:
            raise SoftCombiError("That is too much to store at once.", "Load it in several parts.", str(self.location))
        head = seen.after([body])
        with self._transaction() as connection:
            expected = {"seen_actions": seen.actions, "seen_checksum": seen.checksum}
            if not connection.execute(_ADVANCE, self._mine | expected | head._asdict()).rowcount:
                raise Overtaken
            connection.execute(_APPEND, self._mine | {"number": head.actions, "body": body.decode()})
            yield

    def damaged(self) -> SoftCombiError:
        return SoftCombiError(*DAMAGED, str(self.location))

    def _check_format(self, version: object) -> None:
        if isinstance(version, int) and version > FORMAT:
            cause = f"A newer SoftCombi wrote this campaign (format {version}). It has been left as it is."
            raise SoftCombiError(cause, "Update SoftCombi to open it.", str(self.location))
        if version != FORMAT:
            raise SoftCombiError(*FOREIGN, str(self.location))

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        # SQLite would make a file that is missing. Unlike `Path.is_file`, this never raises.
        if (path := self.location.path) and not os.path.isfile(path):  # noqa: PTH113
            remedy = "Check its name, and that you may use its folder."
            raise SoftCombiError("There is no such campaign file.", remedy, str(path))
        try:
            with self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise explain(error, self.location) from None
        except UnicodeDecodeError:  # of SQLite's own message about a damaged table definition
            raise self.damaged() from None

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with self._connection() as connection, connection.begin():
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("PRAGMA fullfsync = ON")  # macOS does not flush the disk otherwise
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif connection.dialect.name == "postgresql":
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{PATIENCE}s'")
            yield connection


def _engine_for(location: Location) -> Engine:
    options: dict[str, Any] = {
        "sqlite": {"timeout": PATIENCE, "isolation_level": None},
        "postgresql": {"connect_timeout": PATIENCE, "client_encoding": "utf8"},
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
