"""What is written to the tables and read from them. The caller holds the transaction."""

import sqlite3
import zlib
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from inspectors.facts.live.readings import Episode
from inspectors.live.history.packing import Packed, Reading, unpack

THINNING = ((3600.0, 30.0), (86400.0, 300.0))
"""Past each age, the first reading in each span of so many seconds is left."""
ALWAYS = len(THINNING) + 1
CROWDED = 1.0
"""Two dashboards' readings that are closer than this may have been taken in the other order."""
EPISODE_GAP = 30.0
BATCH = 500
"""Rows deleted in one transaction."""
_SEVERITIES = {"info": 1, "warning": 2, "error": 3}


class _Stored(NamedTuple):
    rowid: int
    time: float
    writer: int
    status: int
    started: float | None
    served: float | None
    changed: bool
    grade: int


def add(db: sqlite3.Connection, writer: int, rows: Sequence[Packed]) -> None:
    for row in rows:
        before, after = _beside(db, row, "<= ? ORDER BY time DESC"), _beside(db, row, "> ? ORDER BY time")
        gaps = [(abs(other.time - row.time), other.writer) for other in (before, after) if other]
        if any(gap == 0 or (gap < CROWDED and other != writer) for gap, other in gaps):
            continue
        changed = before is not None and _differ(before, row)
        grade = sum(before is None or before.time // span != row.time // span for _, span in THINNING)
        if before:
            last_before_a_pause = row.time - before.time > THINNING[-1][1]
            kept = ALWAYS if changed or before.changed or last_before_a_pause else before.grade
            db.execute("UPDATE readings SET kept = ? WHERE rowid = ?", (kept, before.rowid))
        if precedes_change := after is not None and _differ(row, after):
            db.execute("UPDATE readings SET changed = 1, kept = ? WHERE rowid = ?", (ALWAYS, after and after.rowid))
        # The newest is held until the next one shows whether it was the last before a change.
        kept = ALWAYS if changed or precedes_change or after is None else grade
        db.execute(
            "INSERT INTO readings (target, time, status, started, served, sample, body, writer, changed, grade, kept) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*row[:7], writer, changed, grade, kept),
        )
        for digest, text in row.texts.items():
            _keep_text(db, digest, text, row.time)


def _beside(db: sqlite3.Connection, row: Packed, side: str) -> _Stored | None:
    query = f"SELECT {', '.join(_Stored._fields)} FROM readings WHERE target = ? AND time {side} LIMIT 1"
    found = db.execute(query, (row.target, row.time)).fetchone()
    return _Stored(*found) if found else None


def _differ(earlier: _Stored | Packed, later: _Stored | Packed) -> bool:
    """A start time that is worked out from an uptime wavers a little."""
    return (
        earlier.status != later.status
        or (earlier.started is not None and later.started is not None and abs(later.started - earlier.started) > 2)
        or (earlier.served is not None and later.served is not None and later.served < earlier.served)
    )


def _keep_text(db: sqlite3.Connection, digest: int, text: bytes, time: float) -> None:
    """It is booked an hour ahead, so that its row is seldom written."""
    found = db.execute("SELECT until FROM texts WHERE digest = ?", (digest,)).fetchone()
    if not found or found[0] < time:
        values = (digest, time + 3600, zlib.compress(text))
        db.execute("INSERT OR REPLACE INTO texts (digest, until, body) VALUES (?, ?, ?)", values)


def note(db: sqlite3.Connection, target: str, episodes: Sequence[Episode]) -> None:
    for new in episodes:
        found = db.execute(
            "SELECT rowid, severity, title, began, ended FROM episodes WHERE target = ? AND rule = ? AND key = ? "
            "AND ended > ? AND began < ? ORDER BY ended DESC LIMIT 1",
            (target, new.rule, new.key, new.ended - EPISODE_GAP, new.ended + EPISODE_GAP),
        ).fetchone()
        if not found:
            columns = "target, rule, key, severity, title, began, ended"
            db.execute(f"INSERT INTO episodes ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?)", (target, *new))
            continue
        rowid, severity, title, began, ended = found
        if (_SEVERITIES.get(new.severity, 0), new.ended) >= (_SEVERITIES.get(severity, 0), ended):
            severity, title = new.severity, new.title
        db.execute(
            "UPDATE episodes SET severity = ?, title = ?, began = ?, ended = ? WHERE rowid = ?",
            (severity, title, min(began, new.began), max(ended, new.ended), rowid),
        )


def episodes(db: sqlite3.Connection, target: str, start: float, end: float) -> list[Episode]:
    rows = db.execute(
        "SELECT rule, key, severity, title, began, ended FROM episodes WHERE target = ? AND ended >= ? AND began <= ? "
        "ORDER BY began, rowid",
        (target, start, end),
    )
    return [Episode(*row) for row in rows if tuple(map(type, row)) == (str, str, str, str, float, float)]


def targets(db: sqlite3.Connection) -> list[tuple[str, float, float]]:
    """Three look-ups in the index for each, where GROUP BY would read all of it."""
    found = []
    row = db.execute("SELECT target, time FROM readings ORDER BY target, time LIMIT 1").fetchone()
    while row:
        found.append((*row, db.execute("SELECT max(time) FROM readings WHERE target = ?", row[:1]).fetchone()[0]))
        query = "SELECT target, time FROM readings WHERE target > ? ORDER BY target, time LIMIT 1"
        following = db.execute(query, row[:1]).fetchone()
        row = following if following != row else None
    return found


class _Texts(dict[int, bytes]):
    """Read when first asked for."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def __missing__(self, digest: int) -> bytes:
        found = self._db.execute("SELECT body FROM texts WHERE digest = ?", (digest,)).fetchone()
        try:
            return self.setdefault(digest, zlib.decompress(found[0]))
        except (zlib.error, TypeError):
            raise KeyError(digest) from None


def readings(db: sqlite3.Connection, target: str, start: float, end: float, limit: int) -> list[Reading]:
    query, span = "SELECT time FROM readings WHERE target = ? AND time BETWEEN ? AND ?", (target, start, end)
    times = [time for (time,) in db.execute(f"{query} ORDER BY time", span)]
    if len(times) > limit:
        changes = [time for (time,) in db.execute(f"{query} AND changed ORDER BY time", span)]
        times = _pick(times, changes, limit)
    texts = _Texts(db)
    query = "SELECT body, sample FROM readings WHERE target = ? AND time = ?"
    rows = (db.execute(query, (target, time)).fetchone() for time in times)
    return [reading for row in rows if row and (reading := unpack(row[0], row[1], texts))]


def _pick(times: list[float], changes: list[float], limit: int) -> list[float]:
    """The last; then the changes; then those before the changes; then the rest, as far as there is room."""
    picked = {times[-1]} if limit > 0 else set()
    before_changes = [times[max(bisect_left(times, time) - 1, 0)] for time in changes]
    for wanted in (changes, before_changes, times):
        picked.update(_spread([time for time in wanted if time not in picked], limit - len(picked)))
    return sorted(picked)


def _spread(times: list[float], limit: int) -> list[float]:
    """Even in time, not in number: old readings are further apart than new ones."""
    if len(times) <= limit:
        return times
    return [times[bisect_left(times, times[0] + (times[-1] - times[0]) * step / limit)] for step in range(limit)]


def delete_some(db: sqlite3.Connection, now: float, keep_seconds: float, max_bytes: int) -> bool:
    """One batch of what is too old, too dense or too much. False when there is nothing left to delete."""

    def delete(table: str, where: str, *values: float) -> bool:
        query = f"DELETE FROM {table} WHERE rowid IN (SELECT rowid FROM {table} WHERE {where} LIMIT {BATCH})"
        return db.execute(query, values).rowcount > 0

    grades = range(ALWAYS + 1)
    ages = [min(THINNING[grade][0], keep_seconds) if grade < len(THINNING) else keep_seconds for grade in grades]
    if any(delete("readings", "kept = ? AND time < ?", grade, now - ages[grade]) for grade in grades):
        return True
    firsts = (db.execute("SELECT min(time) FROM readings WHERE kept = ?", (grade,)).fetchone()[0] for grade in grades)
    oldest = min((time for time in firsts if time is not None), default=float("inf"))
    if delete("texts", "until < ?", oldest) or delete("episodes", "ended < ?", now - keep_seconds):
        return True
    pages, free, size = (
        db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size > max_bytes and any(
        delete(table, "1 ORDER BY rowid") for table in ("readings", "episodes")
    )
