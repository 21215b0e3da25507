"""Asks Prometheus for the whole fleet in sum, and for one target in full. It uses the two query calls alone."""

import asyncio
import math
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, TypeVar

from inspectors.facts.errors import InputError
from inspectors.facts.live.fleet import Target
from inspectors.facts.live.readings import EXPORTER, Server
from inspectors.facts.live.window import LASTING_SECONDS, USUAL_SECONDS, Window
from inspectors.facts.safe_text import shorten
from inspectors.formats.metrics import Sample
from inspectors.live.prometheus import promql
from inspectors.live.servers.address import Address
from inspectors.live.servers.credentials import headers_for
from inspectors.live.servers.errors import ServerError
from inspectors.live.servers.http import new_session, request
from inspectors.live.trail import KEPT_SECONDS
from inspectors.runtimes.live_interface import live_interfaces
from inspectors.runtimes.live_servers import server_from_samples, wanted_names

T = TypeVar("T")
Rows = list[tuple[dict[str, str], list[tuple[float, float]]]]
"""Each series' labels, and its times and values."""
Ask = Callable[..., Awaitable[Rows]]

MAX_POINTS = 150
MAX_DOWN = 500
"""So many targets that are down are looked up in the last day, to learn what they were."""


class Prometheus:
    def __init__(self, url: str, timeout: float) -> None:
        try:
            self.address = Address.parse(url if "://" in url else f"http://{url}", named=True)
            if self.address.is_grpc:
                raise InputError("its address begins with http:// or https://")
        except InputError as error:
            raise InputError(f"--prometheus: {error}") from None
        self._base = str(self.address).removesuffix("/graph").removesuffix("/query").removesuffix("/api")
        self._timeout = timeout

    def targets(self, now: float, window: float = USUAL_SECONDS) -> list[Target]:
        """Raises ServerError."""
        return self._run(lambda ask: _targets(ask, window), now)

    def readings(self, job: str, instance: str, now: float) -> Window[Server]:
        """Its scrapes of the last ten minutes, as a direct reading would have given them."""

        async def read(ask: Ask) -> Rows:
            scrapes = await ask(f"{_selector(job, instance, ['up'])}[{KEPT_SECONDS:.0f}s]")
            times = _times(scrapes)[-MAX_POINTS:]
            return await ask(f"{_selector(job, instance)}[{math.ceil(now - times[0]) + 1}s]") if times else []

        try:
            found, problem = _servers(instance, self._run(read, now)), "Prometheus has no scrape of it at that time"
        except ServerError as error:
            found, problem = [], f"Prometheus: {error}"
        return Window.spaced(found, Server(instance, now, problems=[problem]))

    def trend(self, job: str, instance: str, start: float, end: float) -> list[Server]:
        """Evenly spaced, for a chart. Empty if Prometheus does not answer."""
        span = {"start": start, "end": end, "step": math.ceil((end - start) / MAX_POINTS)}
        try:
            return _servers(instance, self._run(lambda ask: ask(_selector(job, instance), span), end))
        except ServerError:
            return []

    def _run(self, work: Callable[[Ask], Awaitable[T]], now: float) -> T:
        async def run() -> T:
            async with new_session() as session, asyncio.timeout(self._timeout):

                async def ask(query: str, span: dict[str, float] | None = None) -> Rows:
                    url = f"{self._base}/api/v1/{'query_range' if span else 'query'}"
                    form = {"query": query, **{name: f"{value:.3f}" for name, value in (span or {"time": now}).items()}}
                    reply = await request(session, "POST", url, headers_for(self.address), form)
                    if reply.status != 200:
                        raise reply.refusal(self.address)
                    return _rows(reply.json())

                return await work(ask)

        try:
            with ThreadPoolExecutor(1) as thread:  # the caller's thread may be running a loop
                return thread.submit(lambda: asyncio.run(run())).result()
        except TimeoutError:
            raise ServerError(f"no answer within {self._timeout:g} s; for a large fleet, raise --timeout") from None


def _rows(answer: Any) -> Rows:
    try:
        return [
            (
                {str(name): str(value) for name, value in each["metric"].items()},
                [(float(time), float(value)) for time, value in each.get("values") or [each["value"]]],
            )
            for each in answer["data"]["result"]
        ]
    except (KeyError, TypeError, ValueError, AttributeError):
        raise ServerError("its reply is not that of Prometheus' query API") from None


def _times(rows: Rows) -> list[float]:
    """Those of the first series."""
    return [time for time, _ in rows[0][1]] if rows else []


def _selector(job: str, instance: str, names: Iterable[str] = ()) -> str:
    wanted = promql.named(names or {*wanted_names(), "up"})
    return f"{{{wanted}, job={promql.quoted(job)}, instance={promql.quoted(instance)}}}"


def _servers(instance: str, rows: Rows) -> list[Server]:
    """All of one scrape's samples have its time, which `up` has too."""
    scrapes: dict[float, list[Sample]] = {}
    up: dict[float, float] = {}
    for labels, values in rows:
        if (name := labels.pop("__name__", "")) == "up":
            up |= values
        for time, value in values:
            scrapes.setdefault(time, []).append(Sample(name, labels, value))

    def server(time: float) -> Server:
        if not up[time]:
            return Server(instance, time, problems=["Prometheus could not scrape it"])
        return server_from_samples(instance, time, scrapes[time])

    return [server(time) for time in sorted(up)]


def _key(labels: dict[str, str]) -> tuple[str, str]:
    return labels.get("job", ""), labels.get("instance", "")


def _identified(rows: Rows) -> dict[tuple[str, str], Target]:
    found: dict[tuple[str, str], Target] = {}
    for labels, _ in rows:
        name = labels.get("Hostname") or labels.get("hostname") or labels.get("model_name")
        old = found.get(_key(labels))
        if labels.get("kind") in (EXPORTER, *live_interfaces()) and (name or not (old and old.name)):
            found[_key(labels)] = Target(*_key(labels), labels["kind"], name=name and shorten(name, 100))
    return found


async def _scrape_gap(ask: Ask, job: str, instance: str) -> float:
    times = _times(await ask(f"{_selector(job, instance, ['up'])}[10m]"))
    return min((later - time for time, later in pairwise(times[-6:])), default=USUAL_SECONDS)


async def _targets(ask: Ask, window: float) -> list[Target]:
    kinds, down = await asyncio.gather(ask(promql.kinds()), ask(f"topk({MAX_DOWN}, up == 0)"))
    found = _identified(kinds)
    if down:
        among = promql.one_of("instance", (_key(labels)[1] for labels, _ in down))
        found = _identified(await ask(promql.kinds(among, "1d"))) | found
    if not found:
        return []
    samples = {target.job: key for key, target in found.items()}
    gaps = await asyncio.gather(*(_scrape_gap(ask, *key) for key in samples.values()))
    every = await ask(f"up{{{promql.one_of('job', samples)}}}")
    gap_of = dict(zip(samples, gaps, strict=True))

    def scope(runtime: str) -> promql.QueryScope:
        jobs = {target.job for target in found.values() if target.runtime == runtime}
        gap = max(gap_of[job] for job in jobs)
        lasting = max(min(LASTING_SECONDS, window), 2 * gap)
        return promql.QueryScope(promql.one_of("job", jobs), round(lasting), round(max(window, 4.5 * gap)))

    # A job may scrape other things too. An unknown target counts only if most of its job's targets are known.
    ours, all_of = Counter(job for job, _ in found), Counter(_key(labels)[0] for labels, _ in every)
    for labels, values in every:
        job, instance = key = _key(labels)
        if key in found or 2 * ours[job] >= all_of[job]:
            found.setdefault(key, Target(job, instance, None)).up = bool(values[-1][1])

    runtimes = list({target.runtime for target in found.values() if target.runtime and target.up})
    queries = [
        promql.host_figures(scope(each))
        if each == EXPORTER
        else promql.server_figures(live_interfaces()[each], scope(each))
        for each in runtimes
    ]
    for runtime, rows in zip(runtimes, await asyncio.gather(*map(ask, queries)), strict=True):
        for labels, values in rows:
            if (target := found.get(_key(labels))) and target.runtime == runtime and math.isfinite(values[-1][1]):
                target.figures[labels.get("figure", "")] = values[-1][1]
    return list(found.values())
