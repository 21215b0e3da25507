"""A decoupled model runs with the `guaranteed_no_evict` policy, although `max_utilization` is set.

This happens before TensorRT-LLM 0.12, unless chunked context is on.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import among, is_off
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, info, rule
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

OVERRIDDEN = Message("batch scheduler policy will be set to guaranteed_no_evict", runtime="tensorrt-llm", fails=False)


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[OVERRIDDEN],
    versions=Span(before="0.12"),
    examples=[
        Example(
            built("0.9.0")
            + served(extra="model_transaction_policy { decoupled: true }", batch_scheduler_policy="max_utilization"),
            expect="batch_scheduler_policy is forced to guaranteed_no_evict",
        ),
        Example(built("0.9.0") + served(batch_scheduler_policy="max_utilization"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    policy = among(backend.parameter("batch_scheduler_policy"), "max_utilization")
    model = backend.model
    decoupled = (model.decoupled_evidence or model.evidence) if model and model.decoupled else None
    chunking_off = is_off(backend.fact(Key.CHUNKED_CONTEXT))
    if subject.confirmed or (policy and decoupled and chunking_off):
        yield info(
            title="batch_scheduler_policy is forced to guaranteed_no_evict, because the model is decoupled",
            explanation="Before 0.12 a streaming request can be paused only with chunked context, so max_utilization "
            "is not used.",
            fix='Set enable_chunked_context to "true", on an engine built with --use_paged_context_fmha enable. Or set '
            "batch_scheduler_policy to guaranteed_no_evict, which is how it runs now.",
            evidence=[policy, decoupled, chunking_off],
            certainty=LIKELY,
        )
