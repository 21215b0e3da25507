"""Who holds the memory, and is that a problem?"""

import streamlit as st

from inspectors.analysis.summaries import machine_line
from inspectors.analysis.trends import gpu_trend
from inspectors.facts.readings import DriverState, Gpu
from inspectors.facts.units import format_bytes, format_share
from inspectors.live.poller import INTERVAL
from pages.charts.live import gpu_memory, gpu_utilization, memory_bars
from pages.charts.style import draw
from pages.state.view import current_view, open_sample
from pages.widgets.add_sources import offer_samples
from pages.widgets.findings import show_findings
from pages.widgets.header import header
from pages.widgets.markup import Html, badge, muted, noted, row, show, table, tag


def gpu_row(gpu: Gpu) -> Html:
    holders = (
        tag(
            "div",
            process.name or "not visible from here",
            muted(f" pid {process.pid} "),
            "memory unknown" if process.used_bytes is None else format_bytes(process.used_bytes),
        )
        for process in gpu.processes
    )
    name = badge("error", gpu.status) if gpu.status in ("lost", "failed") else gpu.name
    return row(
        (
            str(gpu.index),
            noted(name, gpu.message),
            f"{format_bytes(gpu.used_bytes)} of {format_bytes(gpu.total_bytes)}" if gpu.total_bytes else "unknown",
            "unknown" if gpu.utilization is None else format_share(gpu.utilization),
            "unknown" if gpu.temperature_c is None else f"{gpu.temperature_c} °C",
            tag("div", *holders) if gpu.processes else muted("unknown" if gpu.message else "none"),
        )
    )


@st.fragment(run_every=None if open_sample() else INTERVAL)
def page() -> None:
    view = current_view()
    machine = view.report.machine
    if machine is None:
        header(view, "GPUs", "This sample has no GPU readings")
        offer_samples("starved-cache")
        return

    findings = [finding for finding in view.report.findings if finding.deployment is None]
    labels = [*dict.fromkeys(gpu.name for gpu in machine.gpus if gpu.name)]
    labels += [f"driver {machine.driver_version}"] if machine.driver_version else []
    header(view, "GPUs of this machine", machine_line(machine), labels, "error" if findings else "", live=True)
    show_findings(findings)
    if not machine.gpus:
        if machine.state is not DriverState.MISMATCH:
            show(tag("p.lead", machine.message))
        offer_samples("starved-cache")
        return

    if measured := [gpu for gpu in machine.gpus if gpu.total_bytes]:
        draw(memory_bars(measured), 90 + len(measured) * (58 if len(measured) <= 4 else 42), "gpu-memory")
    show(table(("GPU", "Name", "Memory used", "Utilisation", "Temperature", "Processes"), map(gpu_row, machine.gpus)))
    trends = {gpu.index: gpu_trend(view.machine_history, gpu.index) for gpu in machine.gpus}
    left, right = st.columns(2, gap="large")
    with left:
        draw(gpu_memory(trends, max(gpu.total_bytes or 0 for gpu in machine.gpus)), 220, "gpu-memory-trend")
    with right:
        draw(gpu_utilization(trends), 220, "gpu-utilization-trend")
    show(
        tag(
            "p.muted",
            "An LLM server takes its KV pool at start, so a full GPU is normal. The Servers page shows how much "
            "of the pool is in use.",
        )
    )


page()
