"""Asks which GPUs a launch is for, since its files do not say."""

import streamlit as st

from inspectors.calculators.gpus import find_gpu
from inspectors.facts.report import Report
from inspectors.readers.listings.gpus import MAX_GPUS
from inspectors.reports.fit import CHOSEN, choosable_gpus, listing_of, unchecked_fits
from pages.state.workspace import Entry, current_workspace


def add_gpus(name: str, count: int) -> None:
    """Adds the GPUs as a source, so that every page and export has them."""
    if (gpu := find_gpu(name)) in choosable_gpus() and gpu:
        listing = listing_of(CHOSEN, [gpu.aliases[0]] * min(count, MAX_GPUS))
        current_workspace().add(Entry(CHOSEN, listing, origin=CHOSEN))


def ask_for_gpus(report: Report) -> None:
    """The form is filled in with this machine's GPUs, if it has any."""
    if not (engines := unchecked_fits(report)):
        return
    names = [gpu.name for gpu in choosable_gpus()]
    own = [found.name for gpu in report.gpus if (found := find_gpu(gpu.name or "")) and found.name in names]
    needed = max(engine.sharding.gpus if engine.sharding else 1 for engine in engines)
    with st.form("gpus"), st.container(horizontal=True, vertical_alignment="bottom"):
        first = names.index(own[0]) if own else None
        name = st.selectbox("Which GPU will it run on?", names, first, placeholder="choose", width=240)
        count = st.number_input("How many", 1, MAX_GPUS, min(len(own) or needed, MAX_GPUS), width=140)
        if st.form_submit_button("Check that it fits", type="primary") and name:
            add_gpus(name, count)
            st.rerun()
