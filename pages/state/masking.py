"""The switch that masks every page as an export would be."""

from typing import TYPE_CHECKING

import streamlit as st

from pages.state.view import current_tab, current_view, shared
from pages.state.workspace import current_workspace

if TYPE_CHECKING:
    from inspectors.share.screen import Screen

_LIFE = 30.0
"""Seconds. A live source can bring new names."""


def is_masking() -> bool:
    return "mask" in st.query_params or current_workspace().masking


def masked_screen() -> "Screen | None":
    if not is_masking():
        return None
    workspace = current_workspace()
    return shared(("screen", workspace, current_tab().key, workspace.words, workspace.kept), _LIFE, _make)


def _make() -> "Screen":
    from inspectors.share.screen import Screen  # the first paint of a page that is not masked does without it
    from pages.state.fleet import current_fleet

    view, workspace = current_view(), current_workspace()
    names = [str(name) for entry in workspace.entries for name in (entry.label, entry.path) if name]
    if fleet := current_fleet():
        targets = [each.target for each in (*fleet.servers, *fleet.hosts)]
        names += [name for target in targets for name in (target.job, target.instance, target.name) if name]
    return Screen(view.gathered, view.report, names, workspace.words, workspace.kept)
