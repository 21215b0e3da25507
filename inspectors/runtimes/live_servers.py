"""Makes a Server of the samples that one scrape gives."""

from collections.abc import Iterable
from functools import cache

from inspectors.facts.live.readings import EXPORTER, Server
from inspectors.formats.limits import recording_cuts
from inspectors.formats.metrics import Sample
from inspectors.runtimes.gpu_metrics import DCGM_NAMES, TRITON_NAMES, machine_from_samples
from inspectors.runtimes.live_interface import live_interfaces
from inspectors.runtimes.live_models import MAX_VALUE, read_models
from inspectors.runtimes.series_values import plain

_STARTED = "process_start_time_seconds"


@cache
def wanted_names() -> frozenset[str]:
    """Every series that `server_from_samples` reads, with colons and with underscores in their place."""
    names = {_STARTED, *DCGM_NAMES, *TRITON_NAMES}.union(*(live.names for live in live_interfaces().values()))
    return frozenset(names | set(map(plain, names)))


def recognise(samples: Iterable[Sample]) -> str | None:
    examples = {sample.name: sample.labels for sample in samples}
    for runtime, live in live_interfaces().items():
        for beginning, label in live.marks.items():
            spellings = beginning, plain(beginning)
            if any(name.startswith(spellings) and (not label or label in examples[name]) for name in examples):
                return runtime
    return None if DCGM_NAMES.isdisjoint(examples) else EXPORTER


def server_from_samples(address: str, time: float, samples: Iterable[Sample]) -> Server:
    """All that one scrape of one target says."""
    with recording_cuts() as cuts:
        server = _read_samples(address, time, samples)
    server.problems += [cut.message for cut in cuts]
    return server


def _read_samples(address: str, time: float, samples: Iterable[Sample]) -> Server:
    # No figure here is negative. vLLM writes -1 for one that it does not have.
    samples = [sample for sample in samples if 0 <= sample.value < MAX_VALUE]
    if not (runtime := recognise(samples)):
        return Server(address, time, problems=["its metrics are not those of a known model server or DCGM exporter"])
    server = Server(address, time, "ready", runtime, machine=machine_from_samples(address, time, samples))
    if runtime == EXPORTER:
        return server
    live = live_interfaces()[runtime]
    infos = {*live.infos, *map(plain, live.infos)}
    for labels in {sample.name: sample.labels for sample in samples if sample.name in infos}.values():
        server.settings |= live.pick_settings(labels)
    server.started = next((sample.value for sample in samples if sample.name == _STARTED), None)
    server.models = read_models(live, samples, server.problems)
    complete(server)
    return server


def complete(server: Server) -> None:
    live = live_interfaces().get(server.runtime or "")
    if live and live.complete:
        for model in server.models:
            live.complete(model, server.settings)
