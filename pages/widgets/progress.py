"""A progress bar while a large file is read."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from inspectors.facts.units import format_bytes
from inspectors.sources.progress import watching


@contextmanager
def progress_bar() -> Iterator[None]:
    place = st.empty()

    def draw(name: str, done: int, size: int | None) -> None:
        place.progress(done / size if size else 0.0, f"Reading a large file: {format_bytes(done)} so far")

    with watching(draw):
        yield
    place.empty()
