"""A prompt is longer than the engine accepts.

Without chunked context a whole prompt must fit in one step, so `max_num_tokens` limits it as well as `max_seq_len`.
A request's `max_tokens` limits only the output.
"""

from collections.abc import Iterator

from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.rules.examples import trt_log
from inspectors.rules.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule


@rule(
    Scope.ENGINE,
    fires=[trt_log("Prompt length (9000) exceeds maximum input length (8192).", level="ERROR")],
    silent=[trt_log("TRTGptModel maxInputLen: 8192 = min(maxSequenceLen - 1, maxNumTokens)")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (seen := subject.symptoms(Sign.PROMPT_TOO_LONG)):
        return
    prompt, limit = (int(seen[0].details[name][:18]) for name in ("prompt", "limit"))
    longest, step = subject.facts.stated(Key.MAX_SEQ_LEN), subject.spell(Key.MAX_BATCHED_TOKENS)
    if longest and isinstance(longest.value, int) and prompt >= longest.value:
        explanation = f"The engine was built for sequences of {longest}, output included."
        fix = f"Shorten the prompt, or rebuild with {subject.spell(Key.MAX_SEQ_LEN)} above {prompt:,}."
    else:
        explanation = "Without chunked context a prompt must fit in one step. The request's max_tokens plays no part."
        fix = f"Turn on chunked context, or raise {step} to {prompt:,} or more. The longest sequence must allow it too."
    title = f"A prompt of {prompt:,} tokens is over the limit of {limit:,}"
    yield Alarm(ERROR, CERTAIN, title, explanation, fix, [*seen, longest, subject.facts.stated(Key.MAX_BATCHED_TOKENS)])
