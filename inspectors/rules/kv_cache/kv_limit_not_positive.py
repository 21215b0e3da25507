"""A limit of the KV cache is set to 0 or less in the LLM's config.pbtxt.

From 1.0, TensorRT-LLM refuses such a token cap, attention window or sink length.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import whole
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message(
    "failed: maxTokens > 0", "failed: maxAttentionWindow > 0", "failed: sinkTokenLength > 0", runtime="tensorrt-llm"
)

_LIMITS = ("max_tokens_in_paged_kv_cache", "max_attention_window_size", "sink_token_length")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    versions=Span("1.0"),
    examples=[
        Example(built("1.0.0") + served(max_tokens_in_paged_kv_cache=0), expect="max_tokens_in_paged_kv_cache"),
        Example(built("1.0.0") + served(max_tokens_in_paged_kv_cache=""), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    limits = map(Backend.of(subject).parameter, _LIMITS)
    limit = next((each for each in limits if (size := whole(each)) is not None and size <= 0), None)
    if subject.confirmed or limit:
        yield error(
            title="max_tokens_in_paged_kv_cache, max_attention_window_size or sink_token_length is 0 or negative",
            explanation="0 and -1 do not mean automatic. A value that is given must be positive, or the model does not "
            "load.",
            fix="Leave that parameter empty to get its default.",
            evidence=[limit],
            certainty=LIKELY,
            patch=edits.remove(limit),
        )
