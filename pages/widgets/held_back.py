"""What the exports hold back, with a button to let each value through."""

import re
from collections import Counter

import streamlit as st

from inspectors.facts.safe_text import shorten
from inspectors.render.html.markup import muted, row, section, table, tag
from inspectors.share.redaction.found import Private
from inspectors.share.redaction.redactor import TITLES, Masked
from pages.state.masking import is_masking
from pages.state.workspace import current_workspace
from pages.widgets.drawing import show

MAX_ROWS, ROWS_WITHOUT_SCROLLING, MAX_SHOWN_LENGTH = 40, 6, 70
_LISTED_FIRST = (Private.NAME, Private.HOST, Private.VALUE)
"""These come first, since they are the ones that a maintainer may need."""


def show_held_back(masked: list[Masked], text: str) -> None:
    """`text` is the Markdown. The values that are masked in it are listed before those of the snapshot alone."""
    counts = Counter(each.kind for each in masked)
    show(section("Held back"), table((), (row((TITLES[kind], f"{count:,}")) for kind, count in counts.items())))
    if is_masking():
        return
    workspace = current_workspace()
    if len(masked) > MAX_ROWS:
        wanted = st.text_input("Find a value", placeholder="Find a value", label_visibility="collapsed").strip().lower()
        masked = [each for each in masked if wanted in f"{_shown(each)} {each.placeholder}".lower()]
    in_text = set(re.findall(r"masked[-_][a-z]+[-_]\d+", text))
    masked = sorted(
        masked, key=lambda each: (not each.placeholder.endswith(tuple(in_text)), each.kind not in _LISTED_FIRST)
    )
    scrolls = len(masked) + len(workspace.kept) > ROWS_WITHOUT_SCROLLING
    with st.container(height=270 if scrolls else "content", border=scrolls, gap="xxsmall", key="held-back"):
        for number, value in enumerate(workspace.kept):
            if _row(shorten(value, MAX_SHOWN_LENGTH), "let through", "Hold back", f"hold-{number}"):
                workspace.kept = tuple(each for each in workspace.kept if each != value)
                st.rerun()
        for each in masked[:MAX_ROWS]:
            action = None if each.kind in (Private.SECRET, Private.WORD) else "Keep"
            if _row(_shown(each), each.placeholder, action, f"keep-{hash(each.value)}"):
                workspace.kept += (each.value,)
                st.rerun()
        if len(masked) > MAX_ROWS:
            show(tag("div.note", f"and {len(masked) - MAX_ROWS:,} more"))


def _shown(masked: Masked) -> str:
    return masked.hint if masked.kind is Private.SECRET else shorten(masked.value, MAX_SHOWN_LENGTH)


def _row(value: str, note: str, action: str | None, key: str) -> bool:
    """Whether its button was pressed."""
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        show(tag("div.held", tag("code", value), " ", muted(note)))
        return action is not None and st.button(action, type="tertiary", key=key)
