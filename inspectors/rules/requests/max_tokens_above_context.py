"""A request's `max_tokens` does not fit in what its prompt leaves of the context.

`max_tokens` counts only the output, and the server reserves all of it before it generates anything. Clients that set
it to the whole context are refused on every request, however short the answer would be. Some servers shorten the
output to fit, and refuse only a `max_tokens` that the whole context cannot hold.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.requests.asking import OUTPUT_LIMITS, fewest_tokens, number, requests, weight
from inspectors.diagnosis.context.requests.lengths import longer_context, served_length
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.requests import chat, serve
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Api, RequestSign, RequestTrait

_CLAMPED = (Api.GENERATE, Api.LIBRARY)
_PREFIX = "This model's maximum context length is 4096 tokens. However, you requested "


@rule(
    Scope.ENGINE,
    fires=[
        _PREFIX + "4120 tokens (24 in the messages, 4096 in the completion). Please reduce the length",
        _PREFIX + "4000 output tokens and your prompt contains at least 97 input tokens, for a total of",
        _PREFIX + "4000 output tokens and your prompt contains 90000 characters (more than",
        "ValueError: 'max_tokens' or 'max_completion_tokens' is too large: 8000. This model's maximum context length "
        "is 8192 tokens and your request has 900 input tokens (8000 > 8192 - 900).",
        "You passed 97 input tokens and requested 4000 output tokens. However, the model's context length is only 4096",
        "Requested token count exceeds the model's maximum context length of 8192 tokens. You requested a total of "
        "8900 tokens: 900 tokens from the input messages and 8000 tokens for the completion.",
        "max_tokens can be defined [1, 8192), but now it's 9000.",
        trt_log(
            "Assertion failed: Input length (900) + max new tokens (8000) + draft tokens (0) must be less than max "
            "sequence length (8192).",
            level="ERROR",
        ),
        serve("--max-model-len 4096") + chat(max_tokens=4096),
    ],
    silent=[
        _PREFIX + "5100 tokens (5000 in the messages, 100 in the completion).",
        serve("--max-model-len 4096") + chat(max_tokens=4000),
        "trtllm-serve org/model --max_seq_len 4096\n" + chat(max_tokens=4096),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/2494"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    refusals = subject.symptoms(RequestSign.OUTPUT_ABOVE_CONTEXT)
    seen = [each for each in refusals if (number(each, "prompt") or 0) < (number(each, "limit") or 0)]
    limit = (number(seen[0], "limit") if seen else served_length(subject)) or 0
    asked = [(each, field) for each in requests(subject) if (field := each.field(OUTPUT_LIMITS)) and field.whole]
    if seen:
        prompt, output = number(seen[0], "prompt"), number(seen[0], "output")
        field = next((field for _, field in asked if field.whole == output), None)
        exact = bool(prompt and output and "least" not in seen[0].details and prompt + output != limit + 1)
    elif limit and not refusals and subject.has(RequestTrait.REFUSES_OUTPUT_ABOVE_CONTEXT) is not False:
        sizes = ((max(fewest_tokens(each), 1), field) for each, field in asked if each.api not in _CLAMPED)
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
    yield Alarm(
        weight(subject, seen),
        CERTAIN if seen else LIKELY,
        title,
        f"The prompt and the output share the context, and all of {name} is reserved before anything is generated.",
        f"{fix} {longer_context(subject, limit, needed)}",
        [*seen, field, subject.facts.stated(Key.MAX_SEQ_LEN)],
        edits.change(field, better),
    )


def _is_refused(subject: Subject, prompt: int, output: int, limit: int) -> bool:
    if not subject.has(RequestTrait.SHORTENS_OUTPUT_TO_FIT):
        return prompt + output > limit
    return output >= limit if subject.has(RequestTrait.REFUSES_OUTPUT_OF_WHOLE_CONTEXT) else output > limit
