"""The sentences and figures that sum up live readings, shared by the pages and the terminal."""

from collections.abc import Iterator, Sequence

from inspectors.facts.finding import Finding, Severity
from inspectors.facts.live.health import TOO_EARLY, GpuServer, Health, Holding, Host, Load, State, Use
from inspectors.facts.live.readings import FoundServer, Gpu, Latency, LiveModel
from inspectors.facts.units import (
    format_bytes,
    format_coarse,
    format_rate,
    format_seconds,
    format_share,
    listed,
    plural,
)
from inspectors.runtimes import get_runtime

LATENCIES = {
    Latency.FIRST_TOKEN: "TTFT",
    Latency.PER_TOKEN: "TPOT",
    Latency.QUEUE: "Queued",
    Latency.REQUEST: "End-to-end latency",
}
_IDLE_CACHE_RULE = "gpu-full-of-idle-cache"


def load_line(health: Health) -> str:
    """The main model's cache and queue, as far as they are known."""
    if not health.main:
        return ""
    model, load = health.main
    if model.unused:
        return "no request yet"
    parts = []
    if load.kv_usage is not None:
        parts.append(f"KV cache {format_share(load.kv_usage)} used")
    if load.running:
        parts.append(f"{load.running:,} running")
    if load.waiting:
        parts.append(f"{load.waiting:,} waiting")
    return ", ".join(parts)


def _state_line(health: Health) -> str:
    server, state = health.server, health.state
    if not server.runtime:
        return f"{server.address} {'is down' if state is State.DOWN else 'cannot be read'}"
    verb = "answers, but its health is unknown" if state is State.UNKNOWN else f"is {state}"
    if state is State.UNKNOWN and health.why_unknown == TOO_EARLY:
        verb = "is busy, and a verdict needs 10 s of watching"
    return f"{get_runtime(server.runtime).title} {verb}"


def server_line(health: Health) -> str:
    server = health.server
    details = [load_line(health)] if health.last_good is server else []
    if server.runtime and not get_runtime(server.runtime).serves_llm and any(model.state for model in server.models):
        ready = sum(model.state == "READY" for model in server.models)
        details.append(f"{ready} of {plural(len(server.models), 'model')} ready")
    return ": ".join(filter(None, (_state_line(health), ", ".join(filter(None, details)))))


def staleness(health: Health, now: float) -> str | None:
    """For a server that is shown by its last good reading."""
    good = health.last_good
    return f"as it was {format_seconds(max(now - good.time, 1))} ago" if good and good is not health.server else None


def figures(model: LiveModel, load: Load) -> Iterator[tuple[str, str | None, str | None]]:
    """A label, a value that is None where it is unknown, and a detail."""

    def rate(value: float | None, label: str = "") -> str | None:
        return None if value is None else f"{format_rate(value)}{label}"

    if model.serves_llm:
        usage = None if load.kv_usage is None else format_share(load.kv_usage)
        yield "KV cache used", usage, "no request yet" if model.unused else pool_size(model, load)
    running = None if load.running is None else f"{load.running:,} running"
    yield "Waiting", None if load.waiting is None else f"{load.waiting:,}", running
    yield "Requests per second", rate(load.request_rate), rate(load.failure_rate, " failing")
    if load.generated_token_rate is not None:
        yield "Tokens per second", rate(load.generated_token_rate), rate(load.prompt_token_rate, " prompt tokens")
    if first := next((each for each in LATENCIES if "0.95" in load.percentiles.get(each, ())), None):
        median = load.percentiles[first].get("0.5")
        detail = None if median is None else f"median {format_seconds(median)}"
        yield f"{LATENCIES[first]}, p95", format_seconds(load.percentiles[first]["0.95"]), detail
    elif load.compute_time is not None:
        queued = None if load.queue_time is None else f"{format_seconds(load.queue_time)} queued"
        yield "Mean compute time", format_seconds(load.compute_time), queued
    if load.reuse_hit_rate is not None:
        yield "Prefix-cache hit rate", format_share(load.reuse_hit_rate), None


def known_figures(health: Health) -> list[str]:
    """Those of the server's main model, each as "label: value"."""
    if not health.main:
        return []
    return [f"{label}: {value}" for label, value, _ in figures(*health.main) if value]


def pool_size(model: LiveModel, load: Load) -> str | None:
    if model.kv_max_blocks and model.kv_used_blocks is not None:
        frozen = load.resting and model.gauges_lag is None and model.kv_used_blocks
        blocks = f"{model.kv_used_blocks:,} of {model.kv_max_blocks:,} blocks"
        return f"{blocks} at its last step" if frozen else blocks
    if model.kv_max_tokens:
        return f"of {model.kv_max_tokens:,} tokens"
    return f"of {model.kv_max_blocks:,} blocks" if model.kv_max_blocks else None


def gpus_of(hosts: Sequence[Host], servers: Sequence[GpuServer]) -> str:
    """Such as "on GPU 0 and GPU 1". Empty if they hold none."""
    labels = [use.gpu.label for host in hosts for use in host.gpus if any(each in servers for each in use.servers)]
    return f"on {listed(labels) if len(labels) <= 4 else f'{len(labels)} GPUs'}" if labels else ""


def _unwatched(host: Host) -> list[GpuServer]:
    return [server for server in host.servers if server.held and not server.health]


def host_line(host: Host, findings: Sequence[Finding]) -> str:
    """The headline for a machine. `findings` are those about its GPUs."""
    if worst := next((each for each in findings if each.severity is Severity.ERROR), None):
        return worst.title
    measured = [use for use in host.gpus if use.gpu.used_share is not None]
    if not host.current and host.last_good:
        return f"The GPUs of {host.name} cannot be read now"
    if not measured:
        return f"{plural(len(host.gpus), 'GPU')}, with no memory figures" if host.gpus else "No GPU is visible here"
    troubled = [each for each in host.servers if each.held and each.health and not each.health.state.healthy]
    if troubled and (health := troubled[0].health):
        own = [use for use in measured if use.gpu.identity in troubled[0].held] or measured
        gpu = max((use.gpu for use in own), key=lambda gpu: gpu.used_share or 0)
        return f"{gpu.label} is {format_share(gpu.used_share or 0)} used, and {_state_line(health)}"
    if headline := next((f for f in findings if f.severity is Severity.WARNING or f.rule == _IDLE_CACHE_RULE), None):
        unwatched = gpus_of([host], _unwatched(host)) if headline.rule == _IDLE_CACHE_RULE else ""
        return f"{headline.title}; the server {unwatched} is not watched" if unwatched else headline.title
    use = max(measured, key=lambda use: use.gpu.used_share or 0)
    fullest = "the fullest, at " if len(measured) > 1 else ""
    line = f"{use.gpu.label} is {fullest}{format_share(use.gpu.used_share or 0)} used"
    holders = {part.holder: use.bytes(*Use, holder=part.holder) for part in use.parts if part.holder}
    top = max(holders, key=holders.__getitem__, default=None)
    return f"{line}: {top} holds {format_bytes(holders[top])}" if top else line


def host_level(host: Host, findings: Sequence[Finding]) -> str:
    """Empty where nothing is wrong with the GPUs, and nothing is known of their servers."""
    levels = {each.health.state.level for each in host.servers if each.held and each.health}
    levels |= {str(finding.severity) for finding in findings}
    is_stale = host.gpus and not host.current
    if is_stale or ("ok" in levels and _unwatched(host)):
        levels.add("unknown")
    return next((level for level in ("error", "warning", "unknown", "ok") if level in levels), "")


def part_name(part: Holding) -> str:
    if part.use in (Use.PROCESS, Use.SERVER):
        return part.holder or ""
    return str(part.use)


def part_size(part: Holding) -> str:
    size = format_coarse(part.bytes)
    return f"≈ {size}" if part.estimated else size


def power(gpu: Gpu) -> str | None:
    if gpu.power_w is None:
        return None
    return f"{gpu.power_w:.0f}{f' of {gpu.power_limit_w:.0f}' if gpu.power_limit_w else ''} W"


def remarks(gpu: Gpu) -> list[str]:
    found = list(gpu.faults)
    if gpu.throttled:
        found.append(f"throttled by {listed(list(gpu.throttled))}")
    if gpu.ecc_corrected or gpu.ecc_uncorrected:
        counts = ((gpu.ecc_corrected, "corrected"), (gpu.ecc_uncorrected, "uncorrected"))
        found.append(f"ECC errors: {listed([f'{count:,} {kind}' for count, kind in counts if count])}")
    if gpu.unified:
        found.append("memory shared with the CPU")
    return found


def found_line(found: FoundServer) -> str:
    details = (found.model, f"pid {found.pid}", found.container and f"container {found.container}", found.address)
    return f"{get_runtime(found.runtime).title}: {', '.join(filter(None, details))}"
