"""The engine is built for longer sequences than the model has positions for.

TensorRT-LLM only warns. Shorter sequences are unaffected; beyond the trained context the output degrades.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import INFO, WARNING, Example, Message, Problem, Subject, Wording, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.engines import EngineKey

LENGTH_BEYOND_POSITIONS = Message(
    Wording("the model accuracy might be affected", pattern=r"max_seq_len \d+ is larger"),
    runtime="tensorrt-llm",
    fails=False,
)

_BUILD = "trtllm-build --checkpoint_dir c --max_seq_len "


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[LENGTH_BEYOND_POSITIONS],
    examples=[
        Example(model_config() + _BUILD + "65536", expect="--max_seq_len is 65,536, and the model's context is 32,768"),
        Example(
            "[TRT-LLM] [W] max_seq_len 9000 is larger than max_position_embeddings 8192 * rotary scaling 1, the model "
            "accuracy might be affected",
            expect="--max_seq_len is above the model's context",
        ),
        Example(model_config() + _BUILD + "32768", expect=None),
        Example(model_config() + "vllm serve ./m --max-model-len 65536", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts = subject.facts
    length = facts.get(Key.MAX_SEQ_LEN, Standing.REQUESTED)
    context = subject.job().sizing.context(facts) if facts.get(Key.CONTEXT, Standing.DECLARED) else None
    longest = length.value if length and length.name and isinstance(length.value, int) else 0
    is_above = context and longest > context
    if not (subject.confirmed or (is_above and not facts.flag(EngineKey.STREAMING_LLM))):
        return
    title = "--max_seq_len is above the model's context"
    if is_above:
        title = f"--max_seq_len is {longest:,}, and the model's context is {context:,}"
    yield Problem(
        severity=WARNING if subject.deployment.outputs or (context and longest >= 2 * context) else INFO,
        title=title,
        explanation="Positions beyond max_position_embeddings were never trained, so long sequences give nonsense.",
        fix=f"Rebuild with --max_seq_len {context or 'no higher than the context'}, or use a model with RoPE scaling.",
        evidence=[length, facts.get(Key.CONTEXT)],
        patch=edits.change(length, context) if is_above else None,
    )
