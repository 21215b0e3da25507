"""The time that the live pages show. It is in the address, so a link carries it."""

import time
from contextlib import suppress
from typing import NamedTuple

import streamlit as st

from inspectors.facts.errors import InputError
from inspectors.formats.moments import parse_moment

SPANS = {"10m": 600, "1h": 3600, "6h": 21_600, "24h": 86_400, "7d": 604_800}


class Period(NamedTuple):
    at: float | None
    """None is now."""
    span: int

    @property
    def is_default(self) -> bool:
        return self == (None, SPANS["10m"])

    @property
    def range(self) -> tuple[float, float]:
        """A past moment is shown with a little of what followed it."""
        end = min(self.at + self.span / 4, time.time()) if self.at else time.time()
        return end - self.span, end


def current_period() -> Period:
    span = SPANS.get(st.query_params.get("span", ""), SPANS["10m"])
    with suppress(InputError):
        return Period(parse_moment(st.query_params.get("at", ""), time.time()), span)
    return Period(None, span)
