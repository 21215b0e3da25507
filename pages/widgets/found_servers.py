"""Offers the servers that run on this machine's GPUs as sources."""

import streamlit as st

from inspectors.facts.live.health import GpuServer
from inspectors.facts.live.readings import FoundServer
from inspectors.render.html.markup import muted, noted, tag
from inspectors.render.sentences.live_wording import found_line, gpus_of
from pages.state.identity import current_browser
from pages.state.view import View
from pages.state.workspace import current_workspace, entry_for
from pages.widgets.drawing import show


def offer_found_servers(view: View) -> None:
    """Only the owner may make the dashboard read a process or contact a server."""
    if not current_browser().is_owner or not view.is_now:
        return
    labels = {entry.label for entry in current_workspace().entries}
    offers = [
        (host, server, found)
        for host in view.report.hosts
        for server in host.servers
        if host.current and (found := server.found)
        if _needs_address(server) or (f"pid://{found.pid}" not in labels and (server.unsplit or not server.health))
    ]
    if not offers:
        return
    unwatched = sum(_needs_address(server) for _, server, _ in offers)
    if unwatched:
        text = "Watch this server" if unwatched == 1 else f"Watch these {unwatched} servers"
        note = "KV cache usage and health are unknown until a server is watched."
    else:
        text = "Read the launch flags"
        note = "The flags name the model and its limits, which help to split the memory."
    lines = (
        tag("div", f"Found {found_line(found)}", muted(f" {gpus_of([host], [each])}")) for host, each, found in offers
    )
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        show(noted(tag("div", *lines), note))
        if st.button(text, key="found-servers", type="primary" if unwatched else "secondary"):
            for _, server, found in offers:
                _add(found, _needs_address(server))
            st.rerun()


def _needs_address(server: GpuServer) -> bool:
    return bool(server.found and server.found.address and not server.health)


def _add(found: FoundServer, with_address: bool) -> None:
    workspace = current_workspace()
    if with_address and found.address:
        workspace.add(entry_for(found.address, found.metrics, workspace.entries))
    workspace.add(entry_for(f"pid://{found.pid}", None, workspace.entries))
