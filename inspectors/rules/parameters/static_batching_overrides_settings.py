"""Static batching turns KV cache reuse and the `max_utilization` scheduler policy off.

The server starts, and says so once in a warning.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import among
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, rule, warning
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

OVERRIDDEN = Message(
    "KV cache reuse disabled because V1 does not support it",
    "Changed scheduler policy to GUARANTEED_NO_EVICT",
    runtime="tensorrt-llm",
    fails=False,
)


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[OVERRIDDEN],
    versions=Span(before="0.20"),
    examples=[
        Example(
            built() + served(gpt_model_type="V1", enable_kv_cache_reuse="true"),
            expect="gpt_model_type is V1, which turns KV cache reuse",
        ),
        Example(built() + served(gpt_model_type="V1", batch_scheduler_policy="guaranteed_no_evict"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    static = among(backend.parameter("gpt_model_type"), "v1")
    lost = backend.on(Key.KV_REUSE) or among(backend.parameter("batch_scheduler_policy"), "max_utilization")
    if subject.confirmed or (static and lost):
        yield warning(
            title="gpt_model_type is V1, which turns KV cache reuse and the max_utilization policy off",
            explanation="V1 is static batching: a batch runs to its end before another request starts.",
            fix="Set gpt_model_type (batching_strategy in fill_template.py) to inflight_fused_batching.",
            evidence=[static, lost],
            certainty=LIKELY,
            patch=edits.change(static, "inflight_fused_batching"),
        )
