"""The file itself: opening it, sharing it with other dashboards, and setting it aside when it is damaged."""

import itertools
import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from inspectors.live.history import schema

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

WAIT = 2.0
MAX_SET_ASIDE = 3
"""A failing disk must not be filled with copies."""
# The log is kept short: on a nearly full disk it would take the room that is needed to move it into the file.
_SETTINGS = ("journal_mode = WAL", "synchronous = NORMAL", "wal_autocheckpoint = 64", "journal_size_limit = 524288")


class Damaged(sqlite3.DatabaseError):
    """In a way that SQLite itself does not report."""


def is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return (
        isinstance(error, Damaged | UnicodeDecodeError)
        or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        or (code == sqlite3.SQLITE_ERROR and str(error).startswith(("no such", "unsupported file format", "table ")))
    )


class Database:
    """For one thread at a time. Whoever opens, writes or replaces the file holds the lock file beside it, and first
    checks that the path still names the file that it has open: so nothing is written to one that was set aside."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.set_aside: list[Path] = []
        self._lock = FileLock(f"{path}.lock", mode=0o600, thread_local=False)
        self._db: sqlite3.Connection | None = None
        self._opened: tuple[int, int] | None = None

    def write(self, work: Work[T]) -> T:
        """In one transaction."""
        with self._locked():
            return self._run(lambda db: _transaction(db, "IMMEDIATE", work))

    def read(self, work: Work[T]) -> T:
        try:
            return self._run(lambda db: _transaction(db, "DEFERRED", work))
        except (sqlite3.OperationalError, OSError):
            # On a full or read-only disk SQLite cannot make its shared-memory file, and this way it needs none.
            with closing(_connect(self.path, "immutable=1")) as db:
                return _transaction(db, "DEFERRED", work)

    def shrink(self) -> bool:
        """Gives some free pages back to the disk. False when there are too few to bother: they are soon reused."""

        def work(db: sqlite3.Connection) -> bool:
            free, pages = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("freelist_count", "page_count"))
            if free <= pages // 20:
                return False
            db.executescript("PRAGMA incremental_vacuum(500)")
            return bool(db.execute("PRAGMA freelist_count").fetchone()[0] < free)

        with self._locked():
            return self._run(work)

    def checkpoint(self) -> None:
        """Lets the write-ahead log start again from its beginning, where it needs no new room."""
        with suppress(sqlite3.Error, OSError), self._locked():
            if self._db and self._opened == self._identity():
                self._db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def close(self) -> None:
        db, self._db = self._db, None
        if db:
            with suppress(OSError), self._locked():
                db.close()
            db.close()

    def _locked(self) -> AbstractContextManager[object]:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self._lock.acquire(WAIT, poll_interval=0.005)

    def _identity(self) -> tuple[int, int] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_dev, status.st_ino

    def _run(self, work: Work[T]) -> T:
        """If the file proves damaged, it is set aside and the work is done on a new one."""
        try:
            return work(self._connection())
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if not is_damage(error) or len(self.set_aside) >= MAX_SET_ASIDE:
                raise
        with self._locked():
            if self._opened == self._identity():  # Otherwise another dashboard has just replaced it.
                self._move_aside()
            return work(self._connection())

    def _connection(self) -> sqlite3.Connection:
        if self._db and self._opened == self._identity():
            return self._db
        with self._locked():
            self.close()
            if not self.path.exists():
                self._create()
            self._opened = self._identity()
            if not self.path.stat().st_size and self._beside("-wal").exists():
                raise Damaged("the file is empty")
            # Even closing a connection that may write can change a database, so whose it is is asked read-only.
            with closing(_connect(self.path, "mode=ro")) as probe:
                schema.version_of(probe)
                probe.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchall()
            self._db = _open(self.path)
            return self._db

    def _beside(self, suffix: str) -> Path:
        return Path(f"{self.path}{suffix}")

    def _create(self) -> None:
        """Under another name, so that no half-made file is ever met."""
        for stale in ("-wal", "-shm", ".new", ".new-journal", ".new-wal", ".new-shm"):
            self._beside(stale).unlink(missing_ok=True)
        new = self._beside(".new")
        new.touch(mode=0o600)
        _open(new).close()
        new.rename(self.path)

    def _move_aside(self) -> None:
        stem = f"{self.path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}"
        names = (stem if number == 1 else f"{stem}-{number}" for number in itertools.count(1))
        aside = next(Path(name) for name in names if not (Path(name).exists() or Path(f"{name}-wal").exists()))
        if os.name == "nt":  # Windows renames no open file. Elsewhere, closing first would write the log into it.
            self.close()
        with suppress(FileNotFoundError):
            self._beside("-wal").rename(f"{aside}-wal")
        self.path.rename(aside)
        self.set_aside.append(aside)


def _connect(path: Path, options: str) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?{options}"
    db = sqlite3.connect(uri, timeout=WAIT, uri=True, isolation_level=None, check_same_thread=False)
    db.text_factory = lambda text: text.decode(errors="replace")
    return db


def _open(path: Path) -> sqlite3.Connection:
    db = _connect(path, "mode=rw")
    try:
        schema.migrate(db)
        for setting in _SETTINGS:
            db.execute(f"PRAGMA {setting}").fetchall()
    except BaseException:
        db.close()
        raise
    return db


def _transaction(db: sqlite3.Connection, kind: str, work: Work[T]) -> T:
    with db:
        db.execute(f"BEGIN {kind}")
        schema.version_of(db)  # A newer dashboard may have migrated the file since it was opened.
        return work(db)
