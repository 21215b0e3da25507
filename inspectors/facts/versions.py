"""Releases and ranges of releases."""

import re
import sys
from functools import lru_cache
from typing import NamedTuple

from packaging.version import VERSION_PATTERN, Version

Release = tuple[int, int, int]

MAX_VERSION_LENGTH = 64
_LEADING_VERSION = re.compile(VERSION_PATTERN, re.VERBOSE | re.IGNORECASE | re.ASCII)


@lru_cache(maxsize=256)
def parse_version(text: str | None) -> Version | None:
    """The version that the text begins with, without a container's suffix such as `-cu128` or `-py3`.

    A single number is no version: a tag that is one is a date or the start of a commit's hash.
    """
    found = _LEADING_VERSION.match((text or "")[:MAX_VERSION_LENGTH])
    version = Version(found[0]) if found else None
    return version if version and len(version.release) > 1 else None


@lru_cache(maxsize=256)
def release(text: str | None) -> Release | None:
    """The release that a version belongs to. `0.13.0.dev2024082000` and `0.13.0rc1` behave as 0.13.0."""
    version = parse_version(text)
    return (version.major, version.minor, version.micro) if version else None


class Span(NamedTuple):
    """The releases from `since` up to, and not including, `before`. None leaves that end open."""

    since: str | None = None
    before: str | None = None

    @classmethod
    def of(cls, text: str) -> "Span":
        """What a version may stand for: `0.7` is every 0.7.x."""
        version = parse_version(text)
        if not version:
            return cls()
        if len(version.release) == 2:
            return cls(text, f"{version.major}.{version.minor + 1}")
        return cls(text, f"{version.major}.{version.minor}.{version.micro + 1}")

    @property
    def bounds(self) -> tuple[Release, Release]:
        return release(self.since) or (0, 0, 0), release(self.before) or (sys.maxsize, 0, 0)

    def covers(self, other: "Span") -> bool | None:
        """True when all of `other` is inside, False when none of it is, and None when it could be either."""
        (low, high), (other_low, other_high) = self.bounds, other.bounds
        if low <= other_low and other_high <= high:
            return True
        return False if other_high <= low or high <= other_low else None
