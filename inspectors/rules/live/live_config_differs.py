"""A live server runs with other settings than its files say.

The files were changed after the start, another copy of them is in use, or the runtime overruled a setting. Until that
is settled, a finding about the files may not describe the server.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.live import in_triton, serving, together
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.units import listed

MAX_NAMED = 3
_COMPARED = (Key.TP, Key.PP, Key.MAX_SEQ_LEN, Key.MAX_BATCH_SIZE, Key.FRACTION, Key.KV_DTYPE, Key.KV_REUSE)
_SCRIPT = {"run.sh": "vllm serve org/model --gpu-memory-utilization 0.9\n"}

Difference = tuple[str, str, str, Evidence, Evidence]


def _flags(subject: Subject, address: str) -> Iterator[Difference]:
    if subject.deployment.host:
        return
    for engine in subject.deployment.engines:
        for key in _COMPARED:
            written = engine.facts.get(key, Standing.CONFIGURED)
            live = next((fact for fact in engine.facts.all(key) if fact.evidence.source == address), None)
            if written and live and None not in (written.value, live.value) and written.value != live.value:
                yield written.name or key.label, str(live), str(written), live.evidence, written.evidence


def _parameters(subject: Subject, address: str) -> Iterator[Difference]:
    """A server gives a parameter back as it was written, so any difference in the text counts."""
    every = subject.settings.of(Origin.PARAMETER)
    served = {(each.model, each.name): each for each in every if each.evidence.source.startswith(f"{address}/")}
    written = {(each.model, each.name): each for each in every if not each.evidence.source.startswith(f"{address}/")}
    for place, own in written.items():
        if (live := served.get(place)) and not own.unresolved and own.text != live.text:
            yield f"{own.name} of {own.model}", f'"{live.text[:60]}"', f'"{own.text[:60]}"', live.evidence, own.evidence


@rule(
    Scope.SERVER,
    examples=[
        Example(
            together(serving(server={"settings": {"gpu_memory_utilization": "0.6"}}), _SCRIPT),
            expect="files: it runs with --gpu-memory-utilization at 0.6, not 0.9",
        ),
        Example(
            together(
                in_triton(config=pbtxt(kv_cache_free_gpu_mem_fraction="0.5")),
                {"tensorrt_llm/config.pbtxt": pbtxt(kv_cache_free_gpu_mem_fraction="0.9")},
            ),
            expect="files: it runs with kv_cache_free_gpu_mem_fraction of tensorrt_llm at",
        ),
        Example(together(serving(server={"settings": {"gpu_memory_utilization": "0.90"}}), _SCRIPT), expect=None),
        Example(together(serving(), _SCRIPT), expect=None),
        Example(together(in_triton(config=pbtxt()), {"tensorrt_llm/config.pbtxt": pbtxt()}), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    address = subject.server.latest.address if subject.server else ""
    if found := [*_flags(subject, address), *_parameters(subject, address)]:
        named = [f"{name} at {live}, not {written}" for name, live, written, *_ in found[:MAX_NAMED]]
        more = [f"{len(found) - MAX_NAMED} more"] if found[MAX_NAMED:] else []
        yield warning(
            title=f"The live server differs from its files: it runs with {listed(named + more)}",
            explanation="The files were changed after it started, it was started from another copy, or the runtime "
            "overruled the setting. The next restart may change how it behaves.",
            fix="Restart the server, or load the model again, to apply the files. Or correct them to what is running.",
            evidence=[evidence for *_, live, written in found for evidence in (written, live)],
        )
