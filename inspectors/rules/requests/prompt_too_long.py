"""A prompt is longer than the engine accepts.

Without chunked context a whole prompt must fit in one step, so `max_num_tokens` limits it as well as `max_seq_len`.
Edge-LLM, and TensorRT-LLM before 0.11, have a max input length that is fixed when the engine is built. A request's
`max_tokens` limits only the output.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import min_prompt_tokens, requests, spell_or
from inspectors.diagnosis.context.requests.lengths import (
    PROMPT_MUST_FIT_A_STEP,
    is_unchunked,
    longer_context,
    longer_steps,
)
from inspectors.diagnosis.examples.common import engine, trt_log
from inspectors.diagnosis.examples.requests import edge_engine, edge_requests, line
from inspectors.diagnosis.messages import Message, Wording
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Stage, Subject, error, rule
from inspectors.diagnosis.symptoms.requests import PROMPT_TOO_LONG
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

INPUT_LIMIT_IS_BUILT = {"edge-llm": Span(), "tensorrt-llm": Span(before="0.11")}

_EDGE = "[ERROR] The max input length (1500) exceeds the max supported input length (1024) of the LLM Engine.\n"

PROMPT_ABOVE_STEP = Message(
    Wording(
        "should not exceed max_num_tokens (",
        pattern=r"rompt length \((?P<prompt>\d+).*should not exceed max_num_tokens \((?P<limit>\d+)\)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "exceeds the limit value (",
        pattern=r"number of context tokens \((?P<prompt>\d+)\) exceeds the limit value \((?P<limit>\d+)\)",
        runtime="tensorrt-llm",
    ),
    sign=PROMPT_TOO_LONG,
)


@rule(
    confirmed_by=[PROMPT_TOO_LONG],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            trt_log("Prompt length (9000) exceeds maximum input length (8192).", level="ERROR"),
            expect="which takes more memory. In Triton the switch is",
        ),
        Example(
            "InferenceServerException: Prompt length (5056) exceeds maximum sequence length (2048)",
            expect="A prompt of 5,056 tokens is over the limit of 2,048",
        ),
        Example(
            "ValueError: The sum of prompt length (9000.0), query length (0) should not exceed max_num_tokens (8192)",
            expect="which takes more memory. --max_seq_len must allow it too",
        ),
        Example(
            "RuntimeError: Maximum input length (2000) exceeds the engine or specified limit (1024)",
            expect="A prompt of 2,000 tokens is over the limit of 1,024",
        ),
        Example(
            trt_log("Assertion failed: max_context_len <= mMaxContextLength", level="ERROR"),
            expect="A prompt is longer than the input length that the engine was built for",
        ),
        Example(
            _EDGE + "[ERROR] *** FAILED *** Request 0 failed to process!",
            expect="A prompt of 1,500 tokens is over the limit of 1,024",
        ),
        Example(
            edge_engine() + edge_requests(content="word " * 100),
            expect="A prompt of at least 100 tokens is over the limit of 64",
        ),
        Example(
            "trtllm-serve org/m --backend pytorch --max_num_tokens 8192\ngenai-perf profile --isl 16000 --osl 100",
            expect="A prompt of at least 16,000 tokens is over the limit of 8,192",
        ),
        Example(
            engine(max_seq_len=256) + line(text_input="word " * 300, max_tokens=8),
            expect="A prompt of at least 300 tokens is over the limit of 256",
        ),
        Example(trt_log("TRTGptModel maxInputLen: 8192 = min(maxSequenceLen - 1, maxNumTokens)"), expect=None),
        Example(edge_engine() + edge_requests(content="word " * 30), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/600"],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, seen = subject.facts, subject.confirmed
    limits, sent = _limits(subject), max(requests(subject), key=min_prompt_tokens, default=None)
    if seen:
        prompt, limit = seen[0].number("prompt"), seen[0].number("limit")
        title = "A prompt is longer than the input length that the engine was built for"
        if prompt and limit:
            title = f"A prompt of {prompt:,} tokens is over the limit of {limit:,}"
    elif sent and limits and (prompt := min_prompt_tokens(sent)) > (limit := min(limits)):
        title = f"A prompt of at least {prompt:,} tokens is over the limit of {limit:,}"
    else:
        return
    size = f" to {prompt:,} or more" if prompt else ""
    max_length = facts.count(Key.MAX_SEQ_LEN) if facts.stated(Key.MAX_SEQ_LEN) else None
    is_step = bool(subject.symptoms(PROMPT_ABOVE_STEP)) or (limit and limit == facts.count(Key.MAX_BATCHED_TOKENS))
    is_input = subject.has(INPUT_LIMIT_IS_BUILT) or not prompt or limit == facts.count(Key.MAX_INPUT_LEN)
    if is_input and (not is_step or limit == facts.count(Key.MAX_INPUT_LEN)):
        explanation = "The max input length is fixed when the engine is built. Images and the chat template count too."
        fix = (
            "Shorten the prompt, or rebuild the engine and raise "
            f"{spell_or(subject, Key.MAX_INPUT_LEN, '--max_input_len')}{size}."
        )
        if prompt and max_length and prompt >= max_length:
            fix += f" {subject.spell(Key.MAX_SEQ_LEN)} is {max_length:,}, and must rise too."
    elif prompt and max_length and prompt >= max_length:
        explanation = f"The engine takes sequences of {max_length:,} tokens, output included."
        fix = f"Shorten the prompt. {longer_context(subject, max_length, prompt + 1)}"
    else:
        explanation = "Without chunked context a prompt must fit in one step. The request's max_tokens plays no part."
        fix = longer_steps(subject, prompt or 0)
        if not (is_step or subject.deployment.host):
            fix += " In Triton the switch is enable_chunked_context."
        if not max_length:
            fix += f" {subject.spell(Key.MAX_SEQ_LEN)} must allow it too."
        if not is_step and subject.has(INPUT_LIMIT_IS_BUILT) is None:
            fix += " Before 0.11 the limit is --max_input_len, and needs a rebuild."
    stated = [facts.stated(key) for key in (Key.MAX_INPUT_LEN, Key.MAX_SEQ_LEN, Key.MAX_BATCHED_TOKENS)]
    evidence = [sent.evidence if sent and not seen else None, *stated]
    yield error(certainty=LIKELY, title=title, explanation=explanation, fix=fix, evidence=evidence)


def _limits(subject: Subject) -> list[int]:
    if subject.has(INPUT_LIMIT_IS_BUILT):
        keys = [Key.MAX_INPUT_LEN]
    elif subject.has(PROMPT_MUST_FIT_A_STEP) is not False:
        keys = [Key.MAX_SEQ_LEN, Key.MAX_BATCHED_TOKENS] if is_unchunked(subject) else [Key.MAX_SEQ_LEN]
    else:
        keys = []
    return [limit for key in keys if (limit := subject.facts.count(key))]
