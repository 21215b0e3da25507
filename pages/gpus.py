"""Who holds the memory, and is that a problem?"""

from collections.abc import Sequence

import streamlit as st

from inspectors.deployments.hosts import machines_of
from inspectors.facts.live.health import GpuUse, Host
from inspectors.facts.live.readings import DriverState, Gpu, GpuProcess, Machine, Server
from inspectors.facts.live.window import Window
from inspectors.facts.units import GIB, format_bytes, format_seconds, format_share, listed
from inspectors.render.charts.live import each_gpu, mark, memory_bars
from inspectors.render.html.markup import Html, badge, muted, noted, prose, row, section, table, tag
from inspectors.render.sentences import live_wording as wording
from inspectors.render.trends import gpu_trend
from pages.state.view import View, current_view, refresh_seconds
from pages.widgets import controls
from pages.widgets.add_sources import offer_samples
from pages.widgets.drawing import draw, show
from pages.widgets.findings import show_briefly
from pages.widgets.found_servers import offer_found_servers
from pages.widgets.header import header, source_notices
from pages.widgets.timeline import earlier_findings, period_controls, period_notices

_HEADINGS = ("GPU", "Name", "Memory used", "Utilisation", "Temperature", "Power", "Processes")


def process_line(process: GpuProcess) -> Html:
    details = f"pid {process.pid}"
    if process.container:
        details += f", container {process.container}"
    size = "memory unknown" if process.used_bytes is None else format_bytes(process.used_bytes)
    return tag("div", process.name or "not visible from here", muted(f" {details} "), size)


def gpu_row(use: GpuUse, remote: bool) -> Html:
    gpu, unknown = use.gpu, muted("unknown")
    name = badge("error", gpu.status) if gpu.status in ("lost", "failed") else gpu.name or unknown
    nobody = unknown if gpu.message or remote else muted("none")
    return row(
        (
            gpu.label.removeprefix("GPU "),
            noted(name, "; ".join(filter(None, [*wording.remarks(gpu), gpu.message]))),
            f"{format_bytes(gpu.used_bytes)} of {format_bytes(gpu.total_bytes)}" if gpu.total_bytes else unknown,
            unknown if gpu.utilization is None else format_share(gpu.utilization),
            unknown if gpu.temperature_c is None else f"{gpu.temperature_c} °C",
            wording.power(gpu) or unknown,
            tag("div", *map(process_line, gpu.processes)) if gpu.processes else nobody,
        ),
        names=("GPU", "", *_HEADINGS[2:]),
    )


def links(gpus: Sequence[Gpu]) -> Html | None:
    kinds = {gpu.index: {link.peer: link.kind for link in gpu.links} for gpu in gpus if gpu.links}
    rows = (row((f"GPU {index}", *(own.get(peer, "–") for peer in kinds))) for index, own in kinds.items())
    key = "NV4 is four NVLinks. PIX and PXB cross PCIe switches, PHB and NODE the CPU, and SYS the link between CPUs."
    matrix = table(("", *(f"GPU {index}" for index in kinds)), rows)
    return tag("details", tag("summary", "Links between the GPUs"), matrix, tag("p.note", key)) if kinds else None


def trends(view: View, host: Host) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show(section("Over time"))
        period_controls("gpus", view)
    history: Sequence[Machine | Server] = view.trail(host.target, host.window)
    servers = [each for each in history if isinstance(each, Server)]
    remote = machines_of(Window(servers)) if servers else None
    machines = remote.readings if remote else [each for each in history if isinstance(each, Machine)]
    if not (machines and host.gpus):
        return
    frames = {use.gpu.label: gpu_trend(machines, use.gpu) for use in host.gpus}
    largest = max(use.gpu.total_bytes or 0 for use in host.gpus) / GIB
    charts = (
        each_gpu(frames, "used_bytes", 1 / GIB, "memory used (GiB)", largest),
        each_gpu(frames, "utilization", 100, "utilisation (%)", 100),
    )
    for column, chart, key in zip(st.columns(2, gap="large"), charts, ("memory", "utilization"), strict=True):
        with column:
            draw(mark(chart, view.at), 220, f"gpu-{key}-trend")


def notes(view: View, host: Host) -> list[str]:
    """Why parts of the memory chart are unknown."""
    found = [server.unsplit for server in host.servers if server.unsplit and (server.health or not server.found)]
    placed = [server.health for each in view.report.hosts for server in each.servers]
    if elsewhere := [health.server.address for health in view.report.healths if health not in placed]:
        where = listed(elsewhere) if len(elsewhere) <= 3 else f"{len(elsewhere)} of the servers"
        note = f"Nothing ties {where} to these GPUs."
        if not host.window.latest.source:
            note += " To see another machine's GPUs, add its DCGM exporter as a source."
        found.append(note)
    if not any(server.health for server in host.servers) and any((use.gpu.used_share or 0) > 0.8 for use in host.gpus):
        found.append("An LLM server allocates its KV cache at start, so a full GPU alone is no sign of trouble.")
    return found


def bar_height(gpus: int) -> int:
    if gpus <= 4:
        return 58
    return 44 if gpus <= 8 else 26


def page(view: View) -> None:
    hosts = [host for host in view.report.hosts if host.gpus] or view.report.hosts
    if not hosts:
        header(view, "GPUs", "This sample has no GPU readings" if view.sample else "Its metrics show no GPU")
        source_notices(view.report.sources)
        offer_samples("full-gpu", "starved-cache")
        return
    own = {host: [each for each in view.report.findings if each.target == host.target] for host in hosts}
    # A laptop's own GPU is not what someone who named a remote host came to see.
    first = next((index for index, host in enumerate(hosts) if host.window.latest.source), 0)
    host = hosts[controls.picked("host", len(hosts), first)]
    # A server's metrics can be the source of the GPUs, and its findings have a page of their own.
    findings = [each for each in own[host] if each.deployment is None]
    machine, answer = host.last_good or host.window.latest, wording.host_line(host, findings)
    labels = [*dict.fromkeys(gpu.name for gpu in machine.gpus if gpu.name)]
    if machine.driver_version:
        labels.append(f"driver {machine.driver_version}")
    labels += [" · ".join(filter(None, (server.name, server.engine.model))) for server in host.servers if server.engine]
    header(view, f"GPUs of {host.name}", answer, labels, wording.host_level(host, findings), live=True)
    period_notices(view)
    controls.pick("host", "Machine", [each.name for each in hosts], first)
    if host.gpus and not host.current:
        age = format_seconds(max(view.time - machine.time, 1))
        show(tag("div.notice", badge("unknown", f"As they were {age} ago"), tag("span", host.window.latest.message)))
    servers = [server.health.server.address for server in host.servers if server.health and server.held]
    server_findings = [each for each in view.report.findings if each.target in servers and each.current]
    show_briefly(server_findings[:1] + findings, answer)
    if not host.gpus:
        if machine.state is not DriverState.MISMATCH:
            elsewhere = " For another machine's GPUs, add its DCGM exporter or its Triton."
            show(tag("p.lead", prose(machine.message or ""), elsewhere))
        if view.at:
            trends(view, host)
        offer_samples("full-gpu", "starved-cache")
        return

    offer_found_servers(view)
    if measured := [use for use in host.gpus if use.gpu.total_bytes]:
        draw(memory_bars(measured), 100 + len(measured) * bar_height(len(measured)), "gpu-memory")
    rows = (gpu_row(use, bool(machine.source)) for use in host.gpus)
    show(*(tag("p.muted", note) for note in notes(view, host)), table(_HEADINGS, rows, "gpus.stacked"))
    trends(view, host)
    show(earlier_findings("gpus", view, host.target), links(machine.gpus))


@st.fragment(run_every=refresh_seconds())
def live_page() -> None:
    page(current_view())


live_page()
