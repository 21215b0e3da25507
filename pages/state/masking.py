"""The switch that masks every page as an export would be."""

import streamlit as st

from inspectors.share.screen import Screen
from pages.state.cache import cached
from pages.state.fleet import current_fleet
from pages.state.view import current_tab, current_view
from pages.state.workspace import current_workspace

_CACHE_SECONDS = 30.0
"""The masks are rebuilt this often, since a live source can bring new names."""


def is_masking() -> bool:
    return "mask" in st.query_params or current_workspace().masking


def masked_screen() -> Screen | None:
    if not is_masking():
        return None
    workspace = current_workspace()
    return cached(
        ("screen", workspace, current_tab().key, workspace.words, workspace.kept), _CACHE_SECONDS, _build_screen
    )


def _build_screen() -> Screen:

    view, workspace = current_view(), current_workspace()
    names = [str(name) for entry in workspace.entries for name in (entry.label, entry.path) if name]
    if fleet := current_fleet():
        targets = [each.target for each in (*fleet.servers, *fleet.hosts)]
        names += [name for target in targets for name in (target.job, target.instance, target.name) if name]
    return Screen(view.gathered, view.report, names, workspace.words, workspace.kept)
