"""The tables. docs/storage.md describes what an action holds."""

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, MetaData, String, Table, UnicodeText

from softcombi_gui.store.location import LONGEST_NAME

FORMAT = 2  # the newest that this version reads

metadata = MetaData()

campaigns = Table(
    "softcombi_campaigns",
    metadata,
    Column("name", String(LONGEST_NAME), primary_key=True),
    Column("format", Integer, nullable=False),
    Column("actions", Integer, nullable=False),  # how many there are
    Column("checksum", BigInteger, nullable=False),  # CRC-32 of all their bodies, in order
)

actions = Table(
    "softcombi_actions",
    metadata,
    Column("campaign", ForeignKey(campaigns.c.name), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("body", UnicodeText().with_variant(UnicodeText(2**30), "mysql"), nullable=False),  # JSON, of any length
)
