"""The fleet's figures in PromQL, written from the same tables that a direct reading uses."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from inspectors.facts.live.readings import EXPORTER
from inspectors.runtimes.gpu_metrics import DCGM_BLANK, DCGM_NAMES
from inspectors.runtimes.live_interface import LiveInterface, live_interfaces
from inspectors.runtimes.series import Formula, Minus, Over, Plus, Series
from inspectors.runtimes.series_values import plain

TARGET = "job, instance"


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def one_of(label: str, values: Iterable[str]) -> str:
    escaped = (re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", value) for value in sorted(set(values)))
    return f"{label}=~{quoted('|'.join(escaped))}"


def named(names: Iterable[str]) -> str:
    return one_of("__name__", (spelling for name in names for spelling in (name, plain(name))))


def tagged(label: str, expressions: Mapping[str, str]) -> str:
    """Several expressions as one query."""
    return " or ".join(f'label_replace({each}, "{label}", "{tag}", "", "")' for tag, each in expressions.items())


def kinds(among: str = "", lately: str = "") -> str:
    """Which runtime each target is, in the label `kind`. `lately` is how far back to look for one that is down."""

    def having(names: Iterable[str], label: str = "") -> str:
        selector = "{" + ", ".join(filter(None, (named(names), label and f'{label}!=""', among))) + "}"
        # Unlike the other functions of a range, this one keeps the names that tell the series apart.
        return f"last_over_time({selector}[{lately}])" if lately else selector

    found = {EXPORTER: f"group by ({TARGET}, Hostname, hostname) ({having(DCGM_NAMES)})"}
    for runtime, live in live_interfaces().items():
        simple = [name for name in live.names if not name.endswith(("_bucket", "_sum"))]
        marks = [([name for name in simple if name.startswith(start)], label) for start, label in live.marks.items()]
        marked = " or ".join(having(names, label) for names, label in marks if names)
        found[runtime] = f"group by ({TARGET}, model_name) ({marked})"
    return tagged("kind", found)


@dataclass(frozen=True)
class QueryScope:
    jobs: str
    """A matcher, so that a common name such as `http_requests_total` is not read from all that Prometheus has."""
    lasting: int
    """For how many seconds something must hold."""
    window: int

    def throughout(self, expression: str, seconds: int | None = None, function: str = "min") -> str:
        """Its least value, of four or more."""
        seconds = seconds or self.lasting
        return f"{function}_over_time(({expression})[{seconds}s:{max(seconds // 4, 1)}s])"


class _Writer:
    def __init__(self, live: LiveInterface, scope: QueryScope) -> None:
        self._live, self._scope = live, scope
        self.model = f"{TARGET}, {live.model_label}, {live.version_label}" if live.version_label else TARGET

    def measure(self, name: str, function: str = "") -> str | None:
        """For each model. `function` is applied to every series over the window first."""
        if not (measure := self._live.measures.get(name)):
            return None
        rank = self._live.rank_label if measure.by_rank else None
        labels = f"{self.model}, {rank}" if rank else self.model
        choices = (self.formula(formula, labels, function) for formula in measure.formulas)
        return "(" + " or ".join(f"{measure.ranks} by ({self.model}) ({choice})" for choice in choices) + ")"

    def total(self, names: Iterable[str], function: str = "") -> str | None:
        """The sum of those that are known."""
        known = {name: found for name in names if (found := self.measure(name, function))}
        return f"sum by ({self.model}) ({tagged('term', known)})" if known else None

    def formula(self, formula: Formula, labels: str, function: str) -> str:
        def of(inner: Formula) -> str:
            return self.formula(inner, labels, function)

        match formula:
            case Series():
                return self._series(formula, labels, function)
            case Plus((first, *others)):
                return "(" + " + ".join([of(first), *(f"({of(term)} or 0 * {of(first)})" for term in others)]) + ")"
            case Minus(left, right):
                return f"clamp_min({of(left)} - {of(right)}, 0)"
            case Over(part, whole):
                return f"({of(part)} / ({of(whole)} > 0))"
        raise ValueError(formula)

    def _series(self, series: Series, labels: str, function: str) -> str:
        filters = (f"{label}=~{quoted(pattern)}" for label, pattern in series.where)
        text = "{" + ", ".join([named([series.name]), self._scope.jobs, *filters]) + "}"
        if function:
            text = f"{function}({text}[{self._scope.window}s])"
        if copies := self._live.copy_labels:
            text = f"max without ({', '.join(copies)}) ({text})"
        text = f"sum by ({labels}) ({text})" + (f" * {series.scale:g}" if series.scale != 1 else "")
        return f"({text} or 0 * {self._series(series.or_zero, labels, function)})" if series.or_zero else f"({text})"


def server_figures(live: LiveInterface, scope: QueryScope) -> str:
    """In the label `figure`. Of a server's models the highest counts, since an ensemble includes its steps."""
    write, queues = _Writer(live, scope), ("waiting_requests", "pending_requests")
    usage, queued = write.measure("kv_usage"), write.total(queues)
    work = write.total(queues if live.gauges_lag is None else (*queues, "active_requests"))
    still = write.total(("generated_tokens", "iterations"), "changes")
    failed, cancelled = write.measure("failure_count", "increase"), write.measure("cancelled_count", "increase")
    if failed and cancelled:
        failed = f"clamp_min({failed} - ({cancelled} or 0 * {failed}), 0)"
    succeeded = write.measure("success_count", "increase")
    moved = write.total(("generated_tokens", "iterations", "success_count", "prompt_tokens"), "changes")
    # With too few scrapes, no change proves nothing.
    moved = f"({moved} and on ({TARGET}) count_over_time(up{{{scope.jobs}}}[{scope.window}s]) >= 3)"
    rejected, queue, compute = (
        write.measure(name, "increase") for name in ("rejected_count", "queue_ns", "compute_ns")
    )
    patience = scope.window + round(live.gauges_lag or 0)

    def busy_throughout(work: str) -> str:
        return f"{scope.throughout(work, patience)} and {scope.throughout(work, patience, 'count')} >= 4"

    figures = {
        "kv_usage": usage,
        "kv_blocks": write.measure("kv_max_blocks"),
        "lasting_kv_usage": usage and scope.throughout(usage),
        "running": write.measure("active_requests"),
        "waiting": queued,
        "lasting_waiting": queued and scope.throughout(queued),
        "request_rate": write.measure("success_count", "rate"),
        "failed": failed,
        # Prometheus works a term out each time it is named, and this is the most expensive one.
        "failed_share": failed and succeeded and f"1 / (1 + {succeeded} / ({failed} > 0))",
        "refused": rejected and succeeded and f"{rejected} >= {succeeded}",
        "queue_time": queue and compute and f"({queue} > {compute}) / ({succeeded} > 0) / 1e9",
        "asleep": live.awake and f"count by ({TARGET}) ({write.formula(live.awake, TARGET, '')} == 0)",
        "preempted": write.measure("preemptions", "increase"),
        "moved": moved,
        "stuck": still and work and f"{busy_throughout(work)} and {still} == 0 and {moved} == 0",
        "restarts": write.measure("success_count", "resets"),
    }
    return tagged("figure", {name: f"max by ({TARGET}) ({each})" for name, each in figures.items() if each})


def host_figures(scope: QueryScope) -> str:
    def field(*names: str, offset: int = 0) -> str:
        selector = f"{{{named(f'DCGM_FI_DEV_{name}' for name in names)}, {scope.jobs}}}"
        earlier = f" offset {offset}s" if offset else ""
        return f"(max by ({TARGET}, UUID, GPU_I_ID) ({selector}{earlier}) < {DCGM_BLANK})"

    def boards(expression: str) -> str:
        """How many GPUs it holds for. MIG slices repeat the figures of their GPU."""
        return f"count by ({TARGET}) (group by ({TARGET}, UUID) ({expression}))"

    used, free, reserved = field("FB_USED"), field("FB_FREE"), field("FB_RESERVED")
    reasons = field("CLOCKS_EVENT_REASONS", "CLOCK_THROTTLE_REASONS")
    slowed = f"({reasons} % 256 >= bool 32) + ({reasons} % 16 >= bool 8)"  # any reason but the power cap and idling
    steps = [field("FB_USED", offset=120 * step) for step in range(5)]
    rising = " and ".join(f"{now} > {before}" for now, before in pairwise(steps))
    figures = {
        "gpus": boards(f"{used} or {field('GPU_TEMP')}"),
        "memory": f"max by ({TARGET}) ({used} / ({used} + {free} + ({reserved} or 0 * {used}) > 0))",
        "utilization": f"avg by ({TARGET}) ({field('GPU_UTIL')}) / 100",
        "temperature": f"max by ({TARGET}) ({field('GPU_TEMP')})",
        "throttled": boards(f"{scope.throughout(slowed)} > 0"),
        "watches_faults": f"count by ({TARGET}) ({reasons} or {field('ECC_DBE_VOL_TOTAL')})",
        "ecc": boards(f"{field('ECC_DBE_VOL_TOTAL')} > 0"),
        "remap_failed": boards(f"{field('ROW_REMAP_FAILURE')} > 0"),
        "full_in": f"min by ({TARGET}) ({free} / ({used} - {steps[-1]} >= 64 < 48000) * 480 and {rising})",
    }
    return tagged("figure", figures)
