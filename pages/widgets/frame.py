"""What surrounds every page: the styles, the page links and the open sources."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from inspectors.facts.report import Status
from inspectors.facts.units import plural
from inspectors.render.assets import ASSETS
from inspectors.render.html.markup import noted, tag
from pages.state.masking import is_masking
from pages.state.samples import SAMPLES
from pages.state.view import open_instance, open_sample
from pages.state.workspace import Entry, current_workspace
from pages.widgets import controls
from pages.widgets.add_sources import add_sources_dialog
from pages.widgets.drawing import show
from pages.widgets.progress import progress_bar

# A form sends nothing until it is submitted, so only the browser can hide what is typed or dropped into it.
_HIDE_TYPING = """<style>
[data-testid="stForm"] :is(input, textarea), [data-testid="stFileChipName"] { -webkit-text-security: disc; }
</style>"""


def draw_frame(links: Sequence[tuple[Any, str]], title: str) -> None:
    st.set_page_config(f"{title} · Servescope", str(ASSETS / "logo.svg"), "wide", initial_sidebar_state=232)
    st.html(ASSETS / "style.css")
    with progress_bar():  # a reload reads changed files again
        current_workspace()
    if is_masking():
        st.html(_HIDE_TYPING)
    with st.sidebar:
        show(tag("div.brand", "Servescope"))
        _page_links(links)
        st.session_state["mask"] = is_masking()
        st.toggle(
            "Mask this screen", key="mask", on_change=_switch_masking, help="Hides private values, for screenshots"
        )
        with st.container(gap="xsmall"):
            _sources()


@st.fragment(key=controls.LINKS)
def _page_links(links: Sequence[tuple[Any, str]]) -> None:
    """Settings live in the address, so a link has to take them along."""
    with st.container(gap="xsmall"):
        for page, icon in links:
            st.page_link(page, icon=icon, query_params=st.query_params.to_dict(), width="stretch")


def _switch_masking() -> None:
    current_workspace().masking = st.session_state["mask"]
    if st.session_state["mask"]:
        controls.change(mask="1")
    else:
        controls.change("mask")


def _sources() -> None:
    workspace = current_workspace()
    show(tag("div.kicker", "Sources"))
    if st.button("Add sources", icon=":material/add:", width="stretch"):
        add_sources_dialog()
    if sample := open_sample():
        show(noted(SAMPLES[sample], "A sample: its files and figures are invented"))
        st.button("Close the sample", on_click=controls.clear_settings, width="stretch")
    elif instance := open_instance():
        show(noted(instance[1], "from Prometheus"))
        st.button("Back to your own sources", on_click=controls.clear_settings, width="stretch")
    else:
        for entry in workspace.entries:
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                show(tag("div.entry", noted(entry.label, _describe(entry))))
                if st.button("Remove", icon=":material/close:", type="tertiary", key=f"remove-{id(entry)}"):
                    workspace.remove(entry)
                    controls.clear_settings()
                    st.rerun()
        if any(entry.path for entry in workspace.entries):
            st.button("Read the files again", icon=":material/refresh:", on_click=workspace.refresh, width="stretch")


def _describe(entry: Entry) -> str:
    sources = entry.inputs.sources
    read = [source for source in sources if source.was_read]
    if entry.address:
        return "server"
    if not read:
        return "not read" if any(source.status is Status.FAILED for source in sources) else "nothing recognised"
    return read[0].kind if len(sources) == 1 else f"{plural(len(read), 'file')} read"
