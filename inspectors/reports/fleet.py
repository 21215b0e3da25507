"""Ranks a fleet, worst first. The thresholds are the live rules', applied to figures that Prometheus has summed up."""

from collections.abc import Iterable

from inspectors.calculators.tracks import MAX_ENDED_TOGETHER
from inspectors.facts.live.fleet import Fleet, Target, TargetStatus
from inspectors.facts.live.health import FULL, NEARLY_EXHAUSTED, State
from inspectors.facts.live.readings import EXPORTER
from inspectors.facts.units import format_seconds, format_share, plural
from inspectors.rules.live.gpu_memory_growing import SOON
from inspectors.rules.live.requests_failing import MIN_FAILURES
from inspectors.rules.live.requests_waiting import NOTICEABLE_WAIT
from inspectors.runtimes import get_runtime
from inspectors.runtimes.live_interface import live_interfaces

_ORDER = list(State)


def rank(targets: Iterable[Target], time: float) -> Fleet:
    fleet, targets = Fleet(time), list(targets)
    host_jobs = {target.job for target in targets if target.runtime == EXPORTER}
    for target in targets:
        is_host = target.runtime == EXPORTER or (not target.runtime and target.job in host_jobs)
        if not target.up:
            state, why = State.DOWN, "Prometheus cannot scrape it"
        elif not target.runtime:
            state, why = State.UNKNOWN, "it answers, with no metric that is known"
        else:
            state, why = _host(target) if is_host else _server(target)
        statuses = fleet.hosts if is_host else fleet.servers
        statuses.append(TargetStatus(target, state, why))
    for statuses, pressure in ((fleet.servers, ("waiting", "kv_usage")), (fleet.hosts, ("temperature", "memory"))):
        statuses.sort(
            key=lambda each: (
                _ORDER.index(each.state),
                [-each.target.figures.get(name, 0) for name in pressure],
                each.target.instance,
            )
        )
    return fleet


def _server(target: Target) -> tuple[State, str]:
    figures, get = target.figures, target.figures.get
    freezes = live_interfaces()[target.runtime or ""].gauges_lag is None
    frozen = freezes and get("moved") == 0 and not get("waiting")
    if frozen and get("running", 0) > MAX_ENDED_TOGETHER:
        return State.UNKNOWN, "it stopped with many running: it is idle, or hangs"
    if frozen:  # its gauges show the last step of its last request
        figures |= {name: 0 for name in ("kv_usage", "lasting_kv_usage", "running") if name in figures}
    usage, waiting, failed = get("lasting_kv_usage", 0), get("lasting_waiting", 0), round(get("failed", 0))
    failures = f"{format_share(get('failed_share', 0))} of its requests fail"
    if get("stuck"):
        return State.STALLED, f"{plural(round(figures['stuck']), 'request')}, and no progress"
    if failed >= MIN_FAILURES and get("failed_share", 0) >= 0.25:
        return State.FAILING, failures
    if get("asleep"):
        return State.NOT_READY, "it is asleep"
    if usage >= FULL and (
        waiting or (usage >= NEARLY_EXHAUSTED and get("moved") and (freezes or "waiting" not in figures))
    ):
        return State.DROWNING, "full cache, and a queue" if waiting else "its cache stays full"
    if preempted := round(get("preempted", 0)):
        return State.STRAINED, f"about {plural(preempted, 'preemption')} lately"
    if failed and get("failed_share", 0) >= 0.01:
        return State.STRAINED, failures
    if get("refused", 0) >= MIN_FAILURES:
        return State.STRAINED, "it refuses most requests"
    if get("restarts"):
        return State.STRAINED, "it has just restarted"
    is_llm = get_runtime(target.runtime).serves_llm or "kv_blocks" in figures or "kv_usage" in figures
    is_slow = is_llm or get("moved") == 0 or get("queue_time", 0) > NOTICEABLE_WAIT
    if is_slow and waiting >= max(2, get("running", 0) / 4):
        return State.STRAINED, "requests keep waiting"
    if is_llm and get("kv_blocks") != 0 and not {"kv_usage", "waiting"} <= figures.keys():
        return State.UNKNOWN, "its KV use or its queue is not among its metrics"
    return State.SERVING if get("moved") or get("running") or get("waiting") else State.IDLE, ""


def _host(target: Target) -> tuple[State, str]:
    get = target.figures.get
    if count := round(get("ecc", 0)):
        return State.STRAINED, f"uncorrected ECC errors on {plural(count, 'GPU')}"
    if count := round(get("remap_failed", 0)):
        return State.STRAINED, f"row remapping has failed on {plural(count, 'GPU')}"
    if count := round(get("throttled", 0)):
        return State.STRAINED, f"{plural(count, 'GPU')} slowed by heat or hardware"
    if get("full_in", SOON) < SOON:
        return State.STRAINED, f"memory grows, and is full in {format_seconds(max(get('full_in', 0), 1))}"
    if "memory" not in target.figures:
        return State.UNKNOWN, "its memory is not among its metrics"
    unseen = "" if get("watches_faults") else "ECC and throttling are not exported"
    return State.SERVING if get("utilization", 1) >= 0.01 else State.IDLE, unseen


def fleet_line(fleet: Fleet) -> str:
    if fleet.problem or not (fleet.servers or fleet.hosts):
        return "Prometheus cannot be read" if fleet.problem else "Prometheus scrapes no model server or DCGM exporter"
    groups = [(noun, own) for noun, own in (("server", fleet.servers), ("host", fleet.hosts)) if own]
    counts = [(noun, sum(each.state.level in ("error", "warning") for each in own), len(own)) for noun, own in groups]
    if troubled := [f"{count:,} of {plural(total, noun)}" for noun, count, total in counts if count]:
        verb = "needs" if sum(count for _, count, _ in counts) == 1 else "need"
        return f"{' and '.join(troubled)} {verb} you"
    line = "No trouble shows on " + " and ".join(plural(total, noun) for noun, _, total in counts)
    if unknown := sum(not each.state.healthy for _, own in groups for each in own):
        line += f", and {unknown:,} cannot be judged"
    return line
