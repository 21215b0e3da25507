"""Prompts that the context allows will be refused, because they do not fit in one step.

Without chunked context, TensorRT-LLM takes a whole prompt in one step, so `max_num_tokens` limits a prompt as well as
`max_seq_len` does. That suits short prompts with long answers. It is a warning only where the settings ask for longer
prompts than they allow.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import min_prompt_tokens, requests
from inspectors.diagnosis.context.requests.lengths import is_unchunked, longer_steps
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.rule import INFO, POSSIBLE, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.diagnosis.symptoms.requests import PROMPT_TOO_LONG
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key

_SERVE = "trtllm-serve org/model --backend pytorch --max_seq_len 32768"
_BUILD = "pip install tensorrt_llm==0.16.0\ntrtllm-build --checkpoint_dir c --max_num_tokens 4096 --max_input_len "


@rule(
    Scope.ENGINE,
    examples=[
        Example(_SERVE, expect="Prompts over 8,192 tokens will be refused"),
        Example(
            _BUILD + "16000 --max_seq_len 16384\n" + pbtxt(enable_chunked_context="false"),
            expect="Prompts over 4,096 tokens will be refused",
        ),
        Example(_SERVE + " --enable_chunked_prefill", expect=None),
        Example(_SERVE + " --max_num_tokens 32768", expect=None),
        Example(_SERVE + " --config more.yaml", expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/9277"],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts = subject.facts
    length, step = facts.stated(Key.MAX_SEQ_LEN), facts.get(Key.MAX_BATCHED_TOKENS)
    max_length, budget = facts.count(Key.MAX_SEQ_LEN) or 0, facts.count(Key.MAX_BATCHED_TOKENS)
    if not (length and step and budget and budget < max_length - 1 and is_unchunked(subject)):
        return
    if subject.symptoms(PROMPT_TOO_LONG) or any(min_prompt_tokens(each) > budget for each in requests(subject)):
        return
    meant = facts.stated(Key.MAX_INPUT_LEN) if (facts.count(Key.MAX_INPUT_LEN) or 0) > budget else None
    overlooked = not step.standing.stated and length.standing is Standing.CONFIGURED and max_length >= 2 * budget
    name = subject.spell(Key.MAX_BATCHED_TOKENS)
    yield Problem(
        severity=WARNING if meant or overlooked else INFO,
        certainty=POSSIBLE,
        title=f"Prompts over {budget:,} tokens will be refused, although the max sequence length is {max_length:,}",
        explanation=f"Chunked context is off, so a prompt must fit in one step, and {name} is {budget:,}.",
        fix=f"{longer_steps(subject, max_length)} Nothing is needed if prompts stay shorter.",
        evidence=[length, step, meant, facts.stated(Key.CHUNKED_CONTEXT)],
    )
