"""Turns a runtime's metric samples into models, whose figures have the same names for every runtime."""

from collections.abc import Mapping

from inspectors.facts.live.readings import LiveModel, RankLoad
from inspectors.facts.safe_text import shorten
from inspectors.formats.limits import capped
from inspectors.formats.metrics import Sample
from inspectors.runtimes.live_interface import LiveInterface
from inspectors.runtimes.series_values import Values, by_rank, combined

MAX_MODELS = 1000
MAX_RANKS = 256
MAX_VALUE = 2**63
UNNAMED = "model"
"""For a server whose metrics do not name its model."""

_SHARES = ("kv_usage", "reuse_rate")
_OF_A_RANK = ("kv_usage", "active_requests", "waiting_requests")
_GAUGES = (*_OF_A_RANK, "paused_requests", "max_requests", "kv_used_blocks", "kv_max_blocks", "kv_block_size")


def model_key(name: str, version: str | None) -> tuple[str, str | None]:
    return shorten(name, 200), shorten(version, 40) if version else None


def first_models(keys: list[tuple[str, str]], problems: list[str]) -> list[tuple[str, str]]:
    if len(keys) > MAX_MODELS:
        problems.append(f"only the first {MAX_MODELS:,} of its {len(keys):,} models are read")
    return sorted(keys)[:MAX_MODELS]


def count_in(settings: Mapping[str, str], name: str) -> int | None:
    text = settings.get(name, "")
    if not text.isdecimal() or len(text) >= 19:
        return None
    return int(text) or None


def read_models(live: LiveInterface, samples: list[Sample], problems: list[str]) -> list[LiveModel]:
    groups: dict[tuple[str, str], list[Sample]] = {}
    name_label, version_label = live.model_label, live.version_label or ""
    for sample in samples:
        groups.setdefault((sample.labels.get(name_label, ""), sample.labels.get(version_label, "")), []).append(sample)
    named = [key for key in groups if key[0]]
    if not version_label and len(named) <= 1:
        return [_read_model(live, named[0] if named else (UNNAMED, ""), samples)]
    return [_read_model(live, key, groups[key]) for key in first_models(named, problems)]


def _read_model(live: LiveInterface, key: tuple[str, str], samples: list[Sample]) -> LiveModel:
    model = LiveModel(*model_key(*key), gauges_lag=live.gauges_lag)
    if not live.version_label:  # where there are many models, those that failed to load have series too
        model.state, model.serves_llm = "READY", True
    whole = Values(samples, live.copy_labels)
    ranks = _ranks(live, samples) or {"": whole}
    loads: dict[str, list[float | None]] = {}
    for name, measure in live.measures.items():
        loads[name] = by_rank(measure, list(ranks.values()) if measure.by_rank else [whole])
        setattr(model, name, _figure(name, combined(measure, loads[name])))
    if len(ranks) > 1:
        model.ranks = tuple(
            RankLoad(shorten(rank, 40), **{name: _figure(name, loads[name][at]) for name in _OF_A_RANK})  # type: ignore[arg-type]
            for at, rank in enumerate(capped(ranks, MAX_RANKS, "ranks"))
        )
    for latency, choices in live.histograms.items():
        if histogram := next(filter(None, map(whole.histogram, choices)), None):
            model.latencies[latency] = histogram
    for latency, series in live.summaries.items():
        if quantiles := whole.quantiles(series):
            model.percentiles[latency] = quantiles
    if live.awake and any(sample.value == 0 for sample in whole.samples(live.awake)):
        model.state = "ASLEEP"
    _drop_unset_gauges_and_counters(model)
    return model


def _ranks(live: LiveInterface, samples: list[Sample]) -> dict[str, Values]:
    """The samples of each data-parallel rank. Empty where there is only one rank."""
    groups: dict[str, list[Sample]] = {}
    label = live.rank_label or ""
    for sample in samples:
        groups.setdefault(sample.labels.get(label, ""), []).append(sample)
    shared = groups.pop("", [])
    if len(groups) < 2:
        return {}
    order = sorted(groups, key=lambda rank: (len(rank), rank))
    groups[order[0]] += shared
    return {rank: Values(groups[rank], live.copy_labels) for rank in order}


def _figure(name: str, value: float | None) -> float | None:
    if value is None or value >= MAX_VALUE:
        return None
    if name in _SHARES:
        return min(value, 1.0) if value < 1.01 else None  # above that it is not the share that we take it for
    return round(value)


def _drop_unset_gauges_and_counters(model: LiveModel) -> None:
    model.serves_llm |= (model.kv_max_blocks, model.kv_usage, model.prompt_tokens) != (None, None, None)
    if model.kv_max_blocks == 0:  # no pool has 0 blocks: the gauges are registered, and not yet set
        model.unused, model.ranks = not model.success_count, ()
        for name in _GAUGES:
            setattr(model, name, None)
    model.kv_block_size = model.kv_block_size or None
    if model.reuse_hits == 0 and model.reuse_rate:  # there were hits, so their counter has another name now
        model.reuse_hits = model.reuse_queries = None
    elif model.reuse_hits is not None and model.reuse_queries is not None:
        model.reuse_rate = None
