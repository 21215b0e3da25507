"""A request's `max_tokens` does not fit in what its prompt leaves of the context.

`max_tokens` counts only the output, and the server reserves all of it before it generates anything. Clients that set
it to the whole context are refused on every request, however short the answer would be. Some servers shorten the
output to fit, and refuse only a `max_tokens` that the whole context cannot hold.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.requests.asking import OUTPUT_LIMITS, min_prompt_tokens, requests
from inspectors.diagnosis.context.requests.lengths import REFUSES_OUTPUT_ABOVE_CONTEXT, longer_context, served_length
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.requests import chat, serve
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Stage, Subject, error, rule
from inspectors.diagnosis.symptoms.requests import OUTPUT_ABOVE_CONTEXT
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Api
from inspectors.facts.versions import Span

# These judge the limit on the output alone, without the prompt.
SHORTENS_OUTPUT_TO_FIT = {"fastdeploy": Span(), "vllm": Span("0.32")}
REFUSES_OUTPUT_OF_WHOLE_CONTEXT = {"fastdeploy": Span()}

_CLAMPED = (Api.GENERATE, Api.LIBRARY)
_PREFIX = "This model's maximum context length is 4096 tokens. However, you requested "


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            _PREFIX + "4120 tokens (24 in the messages, 4096 in the completion). Please reduce the length",
            expect="max_tokens of 4,096 and a prompt of 24 tokens exceed the context of",
        ),
        Example(
            _PREFIX + "4000 output tokens and your prompt contains at least 97 input tokens, for a total of",
            expect="Lower max_tokens to what the prompt leaves, such as 1,999",
        ),
        Example(
            _PREFIX + "4000 output tokens and your prompt contains 90000 characters (more than",
            expect="Lower max_tokens to what the prompt leaves, such as 2,048",
        ),
        Example(
            "ValueError: 'max_tokens' or 'max_completion_tokens' is too large: 8000. This model's maximum context "
            "length is 8192 tokens and your request has 900 input tokens (8000 > 8192 - 900).",
            expect="prompt. Or raise --max-model-len to 8,900 or more and restart",
        ),
        Example(
            "You passed 97 input tokens and requested 4000 output tokens. However, the model's context length is only "
            "4096",
            expect="Lower max_tokens to what the prompt leaves, such as 1,999",
        ),
        Example(
            "Requested token count exceeds the model's maximum context length of 8192 tokens. You requested a total of "
            "8900 tokens: 900 tokens from the input messages and 8000 tokens for the completion.",
            expect="the prompt. Or raise --context-length to 8,900 or more and restart",
        ),
        Example(
            "max_tokens can be defined [1, 8192), but now it's 9000.",
            expect="max_tokens of 9,000 leaves too little of the context of 8,192 tokens",
        ),
        Example(
            trt_log(
                "Assertion failed: Input length (900) + max new tokens (8000) + draft tokens (0) must be less than max "
                "sequence length (8192).",
                level="ERROR",
            ),
            expect="prompt. Or raise --max_seq_len to 8,900 or more and restart",
        ),
        Example(
            serve("--max-model-len 4096") + chat(max_tokens=4096),
            expect="max_tokens of 4,096 leaves too little of the context of 4,096 tokens",
        ),
        Example(_PREFIX + "5100 tokens (5000 in the messages, 100 in the completion).", expect=None),
        Example(serve("--max-model-len 4096") + chat(max_tokens=4000), expect=None),
        Example("trtllm-serve org/model --max_seq_len 4096\n" + chat(max_tokens=4096), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/2494"],
)
def check(subject: Subject) -> Iterator[Problem]:
    refusals = subject.symptoms(OUTPUT_ABOVE_CONTEXT)
    seen = [each for each in refusals if (each.number("prompt") or 0) < (each.number("limit") or 0)]
    limit = (seen[0].number("limit") if seen else served_length(subject)) or 0
    asked = [(each, field) for each in requests(subject) if (field := each.field(OUTPUT_LIMITS)) and field.whole]
    if seen:
        prompt, output = seen[0].number("prompt"), seen[0].number("output")
        field = next((field for _, field in asked if field.whole == output), None)
        # A server that stops counting one token past the limit gives only a lower bound for the prompt.
        is_lower_bound = "prompt contains at least" in seen[0].evidence.text
        exact = bool(prompt and output and not is_lower_bound and prompt + output != limit + 1)
    elif limit and not refusals and subject.has(REFUSES_OUTPUT_ABOVE_CONTEXT) is not False:
        sizes = ((max(min_prompt_tokens(each), 1), field) for each, field in asked if each.api not in _CLAMPED)
        over = next(
            ((size, f) for size, f in sizes if size < limit and _is_refused(subject, size, f.whole or 0, limit)), None
        )
        if not over or subject.settings.get("allow_auto_truncate", Origin.LAUNCH):
            return
        (prompt, field), output, exact = over, over[1].whole, False
    else:
        return
    name = field.spelling if field else "max_tokens"
    asks = f"{name} of {output:,}" if output else name
    better = (limit - (prompt or 0)) // (1 if exact else 2)
    if prompt and exact:
        title = f"{asks} and a prompt of {prompt:,} tokens exceed the context of {limit:,}"
        fix = f"Lower {name} to {better:,} or less, or shorten the prompt."
    else:
        title = f"{asks} leaves too little of the context of {limit:,} tokens for the prompt"
        fix = f"Lower {name} to what the prompt leaves, such as {better:,}, or leave it out of a chat request."
    needed = prompt + output if prompt and output and exact else None
    yield error(
        fails_at=Stage.REQUEST,
        certainty=CERTAIN if seen else LIKELY,
        title=title,
        explanation=f"The prompt and the output share the context, and all of {name} is reserved before anything is "
        "generated.",
        fix=f"{fix} {longer_context(subject, limit, needed)}",
        evidence=[*seen, field, subject.facts.stated(Key.MAX_SEQ_LEN)],
        patch=edits.change(field, better),
    )


def _is_refused(subject: Subject, prompt: int, output: int, limit: int) -> bool:
    if not subject.has(SHORTENS_OUTPUT_TO_FIT):
        return prompt + output > limit
    return output >= limit if subject.has(REFUSES_OUTPUT_OF_WHOLE_CONTEXT) else output > limit
