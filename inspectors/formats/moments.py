"""A moment, as someone on call would type it."""

import re
from datetime import UTC, datetime, time, timedelta

from inspectors.facts.errors import InputError


def parse_moment(text: str, now: float) -> float:
    """`03:10` is the last time that a UTC clock showed it. A date may come before it, and an offset after."""
    spelled = re.sub(r"^(\d:)", r"0\1", re.sub(r"(?i)\s*(?:utc|z)$", "", text.strip()))
    try:
        if re.match(r"\d\d:", spelled):
            clock = time.fromisoformat(spelled.replace(" ", ""))
            today = datetime.fromtimestamp(now, clock.tzinfo or UTC)
            moment = datetime.combine(today.date(), clock, today.tzinfo)
            if moment > today:
                moment -= timedelta(days=1)
            return moment.timestamp()
        moment = datetime.fromisoformat(spelled)
        seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        raise InputError(f"{text[:40]!r} is not a time; write 03:10, 03:10+08:00 or 2026-03-02 03:10") from None
    if not 0 < seconds <= now:
        raise InputError(f"{text[:40]!r} is {'in the future' if seconds > now else 'too long ago'}")
    return seconds


def write_moment(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%S")
