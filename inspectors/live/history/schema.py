"""The file's format, and the way from each version of it to the next."""

import sqlite3

APPLICATION_ID = int.from_bytes(b"SvSc")

STEPS = [
    (
        """CREATE TABLE readings (
            target TEXT NOT NULL CHECK (typeof(target) = 'text'),
            time REAL NOT NULL CHECK (typeof(time) = 'real'),
            writer INTEGER NOT NULL,
            status INTEGER NOT NULL, -- a digest of its states
            started REAL CHECK (typeof(started) IN ('real', 'null')),
            served REAL CHECK (typeof(served) IN ('real', 'null')), -- a sum of counters, which falls at a restart
            changed INTEGER NOT NULL, -- whether it follows another status, or a restart
            grade INTEGER NOT NULL, -- how much thinning it outlasts by its time alone
            kept INTEGER NOT NULL, -- its grade, or more beside a change
            sample INTEGER NOT NULL, -- the text that its body was compressed against
            body BLOB NOT NULL
        )""",
        "CREATE UNIQUE INDEX readings_by_target ON readings (target, time)",
        "CREATE INDEX readings_by_age ON readings (kept, time)",
        "CREATE INDEX readings_changed ON readings (target, time) WHERE changed",
        """CREATE TABLE texts (
            digest INTEGER NOT NULL UNIQUE,
            until REAL NOT NULL CHECK (typeof(until) = 'real'), -- no later reading refers to it
            body BLOB NOT NULL
        )""",
        """CREATE TABLE episodes (
            target TEXT NOT NULL,
            rule TEXT NOT NULL,
            key TEXT NOT NULL,
            severity TEXT NOT NULL,
            title TEXT NOT NULL,
            began REAL NOT NULL CHECK (typeof(began) = 'real'),
            ended REAL NOT NULL CHECK (typeof(ended) = 'real')
        )""",
        "CREATE INDEX episodes_by_target ON episodes (target, ended)",
    ),
]
"""Step N takes a file of version N to version N + 1. A released step never changes, and a new column has a default."""


class ForeignDatabase(Exception):
    """A sound database that must be left as it is. The text says why."""


def version_of(db: sqlite3.Connection) -> int:
    """0 for an empty database."""
    owner, version = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version"))
    if owner != APPLICATION_ID and (owner or version or db.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchone()):
        raise ForeignDatabase("is another program's database")
    if version > len(STEPS):
        raise ForeignDatabase("was written by a newer version of Servescope")
    return int(version)


def migrate(db: sqlite3.Connection) -> None:
    """All the steps that the file lacks, or none of them."""
    if (version := version_of(db)) == len(STEPS):
        return
    if version == 0:
        db.execute("PRAGMA auto_vacuum = INCREMENTAL")
    with db:
        db.execute("BEGIN IMMEDIATE")
        for step in STEPS[version:]:
            for statement in step:
                db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(STEPS)}")
