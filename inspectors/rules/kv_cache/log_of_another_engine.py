"""The engine's config and the log disagree on what one token takes, so they describe different engines.

The server loads another folder than the one among the inputs, or the engine was rebuilt since. A model's own
config is not judged this way: it does not say how the engine was quantised or split.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import engine, trt_log
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key


def _log(gib: float) -> str:
    return trt_log(f"[MemUsageChange] Allocated {gib} GiB for max tokens in paged KV cache (481792).")


@rule(
    Scope.ENGINE,
    examples=[
        Example(engine() + _log(12.87), expect="The engine's config gives 57,344 KV bytes per token"),
        Example(engine() + _log(25.73), expect=None),
        Example("Qwen2-7B\n" + _log(12.87), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    kv, heads = subject.engine and subject.engine.kv, subject.facts.get(Key.KV_HEADS, Standing.BUILT)
    if kv and heads and kv.contradicted_bytes_per_token:
        yield warning(
            certainty=LIKELY,
            title=f"The engine's config gives {kv.contradicted_bytes_per_token:,} KV bytes per token, and the log "
            f"about {kv.bytes_per_token:,}",
            explanation="The config and the log describe different engines, so findings that compare them may not "
            "apply.",
            fix="Check which engine folder the server loads, and add that folder's config.json as a source.",
            evidence=[subject.facts.get(Key.POOL_BYTES), heads, subject.facts.get(Key.ENGINE_PATH)],
        )
