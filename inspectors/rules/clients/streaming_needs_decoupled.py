"""A request asks for streaming or holds several prompts, and the model is not decoupled.

Only a decoupled model may send several responses to one request.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.examples.common import pbtxt, trt_log
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Stage,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.fact import Evidence
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin

STREAMING_REFUSED = Message(
    "Streaming is only supported if model is deployed using decoupled mode",
    "Streaming is only supported in decoupled mode",
    runtime="tensorrt-llm",
)
BATCH_NEEDS_DECOUPLED = Message(
    Wording("Batch size > 1 requires the ", then=".{0,60}decoupled"), runtime="tensorrt-llm"
)

_COUPLED = pbtxt(extra="model_transaction_policy { decoupled: False }")


def _decouple(at: Evidence | None) -> edits.Edit | None:
    return edits.Edit(at, r"(decoupled\s*:\s*)\w+", r"\g<1>true") if at else None


@rule(
    Scope.DEPLOYMENT,
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            _COUPLED + '{"text_input": "Hi", "stream": true}',
            expect="The request asks for streaming, but the model is not in decoupled mode",
        ),
        Example(
            trt_log("Streaming is only supported if model is deployed using decoupled mode.", level="ERROR"),
            expect="The request asks for streaming, but the model is not in decoupled mode",
        ),
        Example(
            trt_log("Batch size > 1 requires the tensorrt_llm backend to be using decoupled transaction policy"),
            expect="The request holds a batch of several prompts",
        ),
        Example(_COUPLED + '{"text_input": "Hi", "stream": false}', expect=None),
        Example(_COUPLED.replace("False", "True") + '{"text_input": "Hi", "stream": true}', expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen, stream = subject.symptoms(STREAMING_REFUSED), subject.facts.get(Key.STREAM)
    if not seen and (batched := subject.symptoms(BATCH_NEEDS_DECOUPLED)):
        yield error(
            title="The request holds a batch of several prompts, but the model is not in decoupled mode",
            explanation="The backend answers each prompt separately, and only a decoupled model may send several "
            "responses.",
            fix="Send one prompt in each request, and send them concurrently: the server batches them itself. Or set "
            "model_transaction_policy { decoupled: true } and call the model over a stream.",
            evidence=batched,
        )
    llms = [model for model in subject.deployment.models if model.serves_llm]
    none_is_decoupled = bool(llms) and all(model.decoupled is False for model in llms)
    if not seen and not (stream and stream.value and none_is_decoupled):
        return
    callers = {setting.model for setting in subject.settings.all("accumulate_tokens", Origin.PARAMETER)}
    streaming = [model for model in subject.deployment.models if model.serves_llm or model.name in callers]
    coupled = [model for model in streaming if not model.decoupled]
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title="The request asks for streaming, but the model is not in decoupled mode",
        explanation="Only a decoupled model may send several responses to one request, so the request fails.",
        fix="Set model_transaction_policy { decoupled: true } in the LLM's config, and in a BLS model that calls it. "
        "Or send stream: false.",
        evidence=[*seen, stream, *(model.decoupled_evidence or model.evidence for model in coupled)],
        patch=[_decouple(model.decoupled_evidence) for model in coupled],
    )
