"""The fleet that the Fleet page draws. All tabs share one set of queries."""

import json
import time

import msgspec

from inspectors.cli.dashboard import Launch
from inspectors.facts.live.fleet import Fleet, Target
from inspectors.live.prometheus.client import Prometheus
from inspectors.live.servers.errors import ServerError
from inspectors.render.assets import ASSETS
from inspectors.reports.fleet import rank
from pages.state.cache import cached
from pages.state.period import current_period
from pages.state.view import FLEET_INTERVAL, open_sample


def current_fleet() -> Fleet | None:
    if open_sample():
        data = json.loads((ASSETS / "samples" / "fleet.json").read_text(encoding="utf-8"))
        return rank(msgspec.convert(data["targets"], list[Target]), data["time"])
    if not Launch.current().prometheus:
        return None
    at = current_period().at
    return cached(("fleet", at), FLEET_INTERVAL / 2, lambda: _query_fleet(at or time.time()))


def _query_fleet(now: float) -> Fleet:
    launch = Launch.current()
    prometheus = Prometheus(launch.prometheus or "", launch.timeout)
    try:
        return rank(prometheus.targets(now), now)
    except ServerError as error:
        return Fleet(now, problem=f"{prometheus.address}: {error}")
