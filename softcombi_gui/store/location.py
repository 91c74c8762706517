"""Where a campaign is kept: in a file of its own, or under a name on a database server."""

import re
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from softcombi_gui.errors import SoftCombiError

LONGEST_NAME = 200
EXAMPLE_URL = "postgresql://user@server/database"


@dataclass(frozen=True)
class Location:
    """A SQLite file (`path`), or a server's URL and a campaign's name there. Its text never shows the password."""

    url: URL = field(repr=False)  # the only thing that knows the password
    name: str = ""  # on a server; the one campaign of a file has none
    path: Path | None = None

    @classmethod
    def of(cls, where: str | PathLike[str], name: str | None = None) -> "Location":
        """The location that a path or a URL stands for. Only a URL takes a `name`."""
        text = fspath(where)
        # One slash or backslash too, which is what a `Path` makes of a URL.
        if not re.match(r"\s*[A-Za-z][\w+]+:[/\\]", text):
            if name:
                remedy = f"Leave the name out, or give a URL such as {EXAMPLE_URL}."
                raise SoftCombiError("Only a campaign on a database server has a name.", remedy, text)
            path = Path(text).absolute()
            return cls(URL.create("sqlite", database=str(path)), path=path)
        name = (name or "").strip()
        if len(name) > LONGEST_NAME or not name.isprintable():
            raise SoftCombiError("That cannot be a campaign's name.", f"Use up to {LONGEST_NAME} plain characters.")
        return cls(_url(text.strip()), name)

    @property
    def address(self) -> str:
        """The path, or the URL without its password and options, which may hold secrets too."""
        url = self.url
        return str(
            self.path or URL.create(url.get_backend_name(), url.username, None, url.host, url.port, url.database)
        )

    def __str__(self) -> str:
        return f"{self.address}, campaign '{self.name}'" if self.name else self.address

    def without_secrets(self, text: str) -> str:
        for secret in filter(None, [self.url.password, *self.url.normalized_query.get("password", ())]):
            text = text.replace(secret, "***")
        return text


def _url(text: str) -> URL:
    try:
        url: URL | None = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    # With a bare @ in the password, its end would be taken for the server's name, and shown.
    if url is None or "@" in f"{url.host}{url.database}":
        remedy = f"Write it like {EXAMPLE_URL}. In a password, write @ as %40."
        raise SoftCombiError("The database URL cannot be read.", remedy)
    return url.set(drivername="postgresql+psycopg") if url.drivername in ("postgresql", "postgres") else url
