"""One image, video or audio clip has more tokens than the encoder cache holds.

vLLM sizes that cache at start-up, to the larger of `--max-num-batched-tokens` and the largest item that it expects of
the model. That estimate is too low for some models, and for long audio.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import number, weight
from inspectors.diagnosis.examples.requests import serve
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.requests import RequestSign

MEDIA_ABOVE_ENCODER = Message(
    Wording(
        "exceeds the pre-allocated encoder cache size ",
        pattern=r"(?P<kind>\w+) item with (?:length )?(?P<tokens>\d+)[a-z ]{0,20}, which exceeds the pre-allocated "
        r"encoder cache size (?P<limit>\d+)",
    ),
    runtime="vllm",
    sign=RequestSign.MEDIA_ABOVE_ENCODER,
)


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            "ValueError: The decoder prompt contains a(n) image item with length 6042, which exceeds the pre-allocated "
            "encoder cache size 4800.",
            expect="One image item has 6,042 tokens, and the encoder cache holds 4,800",
        ),
        Example(serve() + "INFO Encoder cache will be initialized with a budget of 4800 tokens", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/34040"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := subject.symptoms(RequestSign.MEDIA_ABOVE_ENCODER):
        tokens, kind = max(number(each, "tokens") or 0 for each in seen), seen[0].details["kind"]
        yield Problem(
            severity=weight(subject, seen),
            title=f"One {kind} item has {tokens:,} tokens, and the encoder cache holds {number(seen[0], 'limit'):,}",
            explanation="An item is encoded whole, and the cache for that is sized at start-up.",
            fix=f"Raise {subject.spell(Key.MAX_BATCHED_TOKENS)} to {tokens:,} or more, which enlarges the encoder "
            "cache and takes memory from the KV cache. Or send a smaller or shorter item.",
            evidence=[*seen, subject.facts.stated(Key.MAX_BATCHED_TOKENS)],
        )
