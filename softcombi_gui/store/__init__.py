"""The campaign database: an append-only log of actions, in SQLite or on a server, through SQLAlchemy Core."""
