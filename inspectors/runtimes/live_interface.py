"""What a runtime's running server says of itself. A runtime that has a server exposes `LIVE` in its `live.py`."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.util import find_spec

from inspectors.facts.keys import Key
from inspectors.facts.live.readings import Latency, LiveModel
from inspectors.facts.safe_text import shorten
from inspectors.runtimes import runtime_ids
from inspectors.runtimes.series import Measure, Series, series_in


@dataclass(frozen=True)
class Details:
    """A JSON page with what rarely changes: the version and the settings."""

    paths: tuple[str, ...]
    """Newest spelling first."""
    sections: tuple[str, ...] = ()
    """The objects in it that are looked into, besides the outermost."""
    version: str = "version"
    beside_metrics: bool = False
    """It is on the port of the metrics page."""


@dataclass(frozen=True)
class LiveInterface:
    how_to_enable: str
    marks: Mapping[str, str]
    """How its metric names begin, each with a label that such a sample must have, if any."""
    measures: Mapping[str, Measure]
    """By field of `LiveModel`."""
    histograms: Mapping[Latency, tuple[Series, ...]] = field(default_factory=dict)
    """The first that is there counts. `scale` gives seconds."""
    summaries: Mapping[Latency, Series] = field(default_factory=dict)
    awake: Series | None = None
    """A series that is 0 while the server sleeps."""
    gauges_lag: float | None = 0.0

    model_label: str = "model_name"
    version_label: str | None = None
    """For a server of many models. Any other has one, to which the samples without a model belong too."""
    rank_label: str | None = None
    """Tells data-parallel ranks apart. Samples without it go with the first rank."""
    copy_labels: tuple[str, ...] = ()
    """Samples that differ only in these repeat one figure: the largest counts."""

    settings: Mapping[Key, str] = field(default_factory=dict)
    """Names in `Server.settings`, separated by spaces."""
    other_settings: str = ""
    """Names that are kept too, though they do not mean what any key does."""
    opposites: Mapping[str, str] = field(default_factory=dict)
    """Flags that switch something off, and the names under which their opposites are kept."""
    infos: tuple[str, ...] = ()
    """Series whose labels are settings."""
    complete: Callable[[LiveModel, Mapping[str, str]], None] | None = None
    """Adds what takes the settings to work out. It is called again when more of them are known."""

    harmless: frozenset[str] = frozenset()
    """The calls that its source shows to have no side effect, such as `GET /metrics`. Any other is refused, also one
    to a path that is named below."""
    owner: str | None = None
    """The `owned_by` of its /v1/models."""
    metrics_path: str = "/metrics"
    health_path: str | None = None
    unhealthy: tuple[int, ...] = (500, 502, 503, 504)
    """The statuses with which `health_path` says that the server is unhealthy."""
    details: Details | None = None

    @cached_property
    def names(self) -> frozenset[str]:
        """The names of the series that it reads, as the server spells them."""
        formulas = [formula for measure in self.measures.values() for formula in measure.formulas]
        simple = [found for formula in formulas for found in series_in(formula)] + list(self.summaries.values())
        histograms = [found.name for choices in self.histograms.values() for found in choices]
        return frozenset(
            [found.name for found in (*simple, self.awake) if found]
            + [name + suffix for name in histograms for suffix in ("_bucket", "_sum")]
            + list(self.infos)
        )

    @cached_property
    def _setting_names(self) -> list[str]:
        return " ".join([*self.settings.values(), self.other_settings]).split()

    def pick_settings(self, given: Mapping[str, object]) -> dict[str, str]:
        """Keeps only the settings known by name, since servers list their keys and passwords among the rest."""
        flipped = {on: not given[off] for off, on in self.opposites.items() if isinstance(given.get(off), bool)}
        return {
            name: shorten(str(value), 300)
            for name in self._setting_names
            if isinstance(value := flipped.get(name, given.get(name)), str | int | float) and value not in ("", "None")
        }


@cache
def live_interfaces() -> dict[str, LiveInterface]:
    modules = {name: f"{__package__}.{name.replace('-', '_')}.live" for name in runtime_ids()}
    return {name: importlib.import_module(module).LIVE for name, module in modules.items() if find_spec(module)}
