"""A reading in parts, each of which can fail alone."""

from collections.abc import Iterator
from contextlib import contextmanager

from inspectors.facts.live.readings import Server
from inspectors.live.servers.errors import Refused, ServerError

REFRESH = 60.0
"""Seconds for which a version, settings and configs are taken to hold."""


@contextmanager
def part(server: Server, name: str, failure: type[ServerError] = Refused) -> Iterator[None]:
    """A server can restrict one call and allow the others."""
    try:
        yield
    except failure as error:
        server.problems.append(f"{name}: {error}")
