"""Sums a live server up in one word. A figure that is missing never counts as healthy."""

from collections.abc import Iterable, Sequence

from inspectors.calculators.tracks import Point, load, track
from inspectors.facts.deployment import Deployment
from inspectors.facts.finding import Finding, Severity
from inspectors.facts.live.health import FULL, TOO_EARLY, Health, Load, State
from inspectors.facts.live.readings import LiveModel, Server
from inspectors.facts.live.window import Window
from inspectors.facts.units import listed
from inspectors.runtimes.live_interface import live_interfaces

_ERRORS = {"server-down": State.DOWN, "server-stalled": State.STALLED, "model-not-ready": State.NOT_READY}
_WARNINGS = {"cache-full-with-queue": State.DROWNING, "model-not-ready": State.NOT_READY}
_NOT_ABOUT_HEALTH = ("live-config-differs", "live-pool-differs")


def health_of(window: Window[Server], deployment: Deployment | None, findings: Iterable[Finding]) -> Health:
    server, good = window.latest, _last_good(window)
    until_then = Window([each for each in window.readings if good and each.time <= good.time], window.seconds)
    loads = [(model, load(track(until_then, model).recent)) for model in good.models] if good else []
    states = [state for finding in findings if (state := _state(finding))]
    why_unknown = _why_unknown(window, loads) if server.runtime else None
    if not server.runtime:
        states.append(State.UNREADABLE)
    elif server.status != "ready":
        states.append(State.NOT_READY)
    elif why_unknown:
        states.append(State.UNKNOWN)
    resting = all(own.resting and not own.request_rate for model, own in loads if model.in_service)
    states.append(State.IDLE if resting else State.SERVING)
    return Health(window, min(states, key=list(State).index), loads, good, deployment, why_unknown)


def _last_good(window: Window[Server]) -> Server | None:
    """A server may still say what it is while its metrics page fails."""
    if window.latest.runtime and not window.latest.problems:
        return window.latest
    answers = [each for each in reversed(window.readings) if each.runtime]
    return max(answers, key=lambda each: max((model.figures for model in each.models), default=0), default=None)


def _state(finding: Finding) -> State | None:
    if finding.severity is Severity.INFO or finding.rule in _NOT_ABOUT_HEALTH:
        return None
    if finding.severity is Severity.ERROR:
        return _ERRORS.get(finding.rule, State.FAILING)
    return _WARNINGS.get(finding.rule, State.STRAINED)


def _why_unknown(window: Window[Server], loads: Sequence[tuple[LiveModel, Load]]) -> str | None:
    server = window.latest
    for model in (model for model in server.models if model.in_service and model.serves_llm and not model.unused):
        if why_unknown := _unseen(server, model) or _standing_still(track(window, model), model):
            return why_unknown
    if server.problems:
        return "It could be read only in part."
    busy = ((own.kv_usage or 0) >= FULL or (own.waiting or 0) > 1 for model, own in loads if model.in_service)
    if not window.can_judge and any(busy):
        return TOO_EARLY
    return None


def _unseen(server: Server, model: LiveModel) -> str | None:
    figures = {"KV use": model.kv_usage, "queue": model.queued}
    if model.active_requests and (model.success_count, model.generated_tokens, model.iterations) == (None, None, None):
        figures["progress"] = None
    if not (unknown := [name for name, value in figures.items() if value is None]):
        return None
    live = None if server.problems else live_interfaces().get(server.runtime or "")
    return f"The {listed(unknown)} of {model.name} cannot be read. {live.how_to_enable if live else ''}".strip()


def _standing_still(points: Window[Point], model: LiveModel) -> str | None:
    """A message for a server that makes no progress, where the rule for a stall cannot decide yet."""
    recent = points.recent[1:]
    if not (recent and points.can_judge and model.active_requests):
        return None
    if any(point.moved is not False or point.resting for point in recent):
        return None
    shown = f"{model.name} shows {model.active_requests:,} running, and nothing moves."
    if model.gauges_lag is None:
        return f"{shown} Its gauges freeze when it goes idle, and when it hangs: send it a request to tell which."
    return f"{shown} Watch it for {60 + model.gauges_lag:.0f} s to tell a pause from a stall."
