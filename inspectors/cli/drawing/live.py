"""Draws servers and GPUs in a terminal."""

from collections.abc import Callable

from inspectors.cli.drawing.console import say, table
from inspectors.facts.live.health import GpuUse, Health, Host, Load
from inspectors.facts.live.readings import LiveModel
from inspectors.facts.report import Report
from inspectors.facts.units import format_bytes, format_rate, format_seconds, format_share
from inspectors.render.sentences import live_wording as wording


def show_live(report: Report) -> None:
    for health in report.healths:
        if health.last_good:
            _server(health)
    for host in report.hosts:
        if host.gpus:
            _host(host)


def _server(health: Health) -> None:
    stale = wording.staleness(health, health.server.time)
    say((health.server.address, "bold"), f"  {wording.server_line(health)}", f" (below: {stale})" if stale else "")
    if health.why_unknown:
        say(health.why_unknown, indent=2)
    if health.main:
        known = [
            f"{_in_a_sentence(label)} {value}" + (f" ({detail})" if detail else "")
            for label, value, detail in wording.figures(*health.main)
            if value
        ]
        if known:
            say(f"{health.main[0].name}: ", ", ".join(known), indent=2)
    headings = ("model", "state", "succeeded", "failed", "KV used", "per second", "queued", "computing", "batch")
    rows = [_row(model, load) for model, load in health.loads]
    used = [index for index in range(len(headings)) if any(row[index] for row in rows)]
    table([headings[index] for index in used], ([row[index] or "-" for index in used] for row in rows))


def _in_a_sentence(label: str) -> str:
    """An abbreviation, such as KV or TTFT, keeps its capitals."""
    return label if label[:2].isupper() else label.lower()


def _row(model: LiveModel, load: Load) -> list[str | None]:
    def shown(value: float | None, form: Callable[[float], str]) -> str | None:
        return None if value is None else form(value)

    return [
        model.name,
        model.state_text,
        *(shown(count, "{:,}".format) for count in (model.success_count, model.failure_count)),
        shown(None if model.unused else load.kv_usage, format_share),
        shown(load.request_rate, format_rate),
        *(shown(seconds, format_seconds) for seconds in (load.queue_time, load.compute_time)),
        shown(load.batch_size, "{:.1f}".format),
    ]


def _host(host: Host) -> None:
    assert host.last_good
    driver, place = host.last_good.driver_version, f"{host.name}: " if host.last_good.source else ""
    say((place + wording.host_line(host, []), "bold"), f"  (driver {driver})" if driver else "")
    for use in host.gpus:
        _gpu(use)
    for server in host.servers:
        if (found := server.found) and not server.health:
            metrics = f"--metrics {found.metrics}" if found.address and found.metrics else None
            sources = " ".join(filter(None, (found.address, metrics, f"pid://{found.pid}")))
            say(wording.found_line(found), indent=2)
            say(("For its cache and health: ", "dim"), f"servescope check {sources} --gpu --watch 20", indent=4)
        elif server.unsplit:
            say((server.unsplit, "dim"), indent=2)


def _gpu(use: GpuUse) -> None:
    gpu = use.gpu
    memory = (
        f"{format_bytes(gpu.used_bytes)} used of {format_bytes(gpu.total_bytes)}, {format_bytes(gpu.free_bytes)} free"
    )
    busy = None if gpu.utilization is None else f"{format_share(gpu.utilization)} busy"
    heat = None if gpu.temperature_c is None else f"{gpu.temperature_c} °C"
    figures = [gpu.name, memory if gpu.total_bytes else None, busy, heat, wording.power(gpu), *wording.remarks(gpu)]
    say(f"{gpu.label}  ", "  ".join(filter(None, [*figures, gpu.message])), indent=2)
    if use.servers:
        say(", ".join(f"{wording.part_name(part)} {wording.part_size(part)}" for part in use.parts), indent=4)
    for process in gpu.processes:
        say(f"{process.pid}  {process.name or 'not visible from here'}  {format_bytes(process.used_bytes)}", indent=4)
    if links := [f"GPU {link.peer} {link.kind}" for link in gpu.links if link.peer > gpu.index]:
        say((f"links: {', '.join(links)}", "dim"), indent=4)
