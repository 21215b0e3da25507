"""The attention heads do not split evenly over the tensor-parallel GPUs.

The query heads must divide by TP. The KV heads must either divide by TP, or be copied onto it a whole number of times.
The heads of recurrent layers must divide by TP too.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.layout_choice import choose_tp
from inspectors.diagnosis.context.parallel_sizes import problem_with, valid_tp_sizes
from inspectors.diagnosis.context.tracebacks import bare_assertions
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.parallelism import SIZE_DOES_NOT_DIVIDE
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.results.sharding import Obstacle
from inspectors.facts.units import divisors, listed

_TP = r"(?:self\.)?(?:attn_)?(?:tp_size|tp_world_size|tensor_model_parallel_world_size)"
HEADS_DO_NOT_DIVIDE = Message(
    Wording("num_attention_heads must be divisible by tp_size", runtime="tensorrt-llm"),
    Wording(
        "must be divisible by tensor parallel size",
        pattern=r"attention heads \((?P<count>\d{1,5})\) must be divisible by tensor parallel size \((?P<size>\d{1,5})",
        runtime="vllm",
    ),
    Wording("_heads % ", pattern=rf"assert \(?[\w.]{{0,40}}?heads % {_TP} == 0"),
)
KV_HEADS_DO_NOT_DIVIDE = Message(
    Wording("kv_heads % ", pattern=rf"assert \(?[\w.]{{0,40}}?kv_heads % {_TP} == 0"),
    Wording(" % self.total_num_kv_heads == 0", pattern=rf"assert {_TP} % self.total_num_kv"),
)


@rule(
    confirmed_by=[HEADS_DO_NOT_DIVIDE, KV_HEADS_DO_NOT_DIVIDE],
    examples=[
        Example(
            "python convert_checkpoint.py --model_dir ./Qwen2-7B --tp_size 8",
            expect="28 query heads do not divide by TP 8",
        ),
        Example(
            '{"num_hidden_layers": 40, "hidden_size": 5120, "num_attention_heads": 40, "num_key_value_heads": 10}\n'
            "vllm serve ./model -tp 4",
            expect="10 KV heads neither divide by TP 4 nor copy evenly onto it",
        ),
        Example(
            "ValueError: Total number of attention heads (28) must be divisible by tensor parallel size (8).",
            expect="28 attention heads do not divide by tensor-parallel size 8",
        ),
        Example(
            "python -m sglang.launch_server --model a/b --tp 3\n    assert self.total_num_heads % attn_tp_size == 0\n"
            "AssertionError",
            expect="The number of attention heads is not divisible by the tensor-parallel",
        ),
        Example(
            "vllm serve a/b -tp 6\n    assert self.total_num_kv_heads % tp_size == 0\nAssertionError",
            expect="The number of KV heads is not divisible by the tensor-parallel size",
        ),
        Example("python convert_checkpoint.py --model_dir ./Qwen2-7B --tp_size 4", expect=None),
        Example(engine(heads=32, kv_heads=2, tp=8), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, problem = subject.facts, problem_with(subject, Obstacle.HEADS)
    if not (subject.confirmed or problem):
        return
    tp, sizes = facts.stated(Key.TP), valid_tp_sizes(subject)
    if heads := subject.field("count"):
        title = f"{heads} attention heads do not divide by tensor-parallel size {subject.field('size')}"
        sizes = sizes or [size for size in divisors(int(heads)) if size <= 16]
    elif problem:
        title = problem
    else:
        kind = "KV" if subject.symptoms(KV_HEADS_DO_NOT_DIVIDE) else "attention"
        title = f"The number of {kind} heads is not divisible by the tensor-parallel size"
        if tp:
            title += f" of {tp}"
    choice = choose_tp(subject, sizes, now=facts.count(Key.TP) or subject.number("size") or 0)
    # This message gives only two numbers, so it is about the heads only where the model's shape says so.
    bare_numbers = subject.symptoms(SIZE_DOES_NOT_DIVIDE) if problem else []
    yield error(
        certainty=CERTAIN if bare_numbers or facts.stated(Key.HEADS) else LIKELY,
        title=title,
        explanation="Each GPU takes the same whole number of heads, so the model cannot be split this way.",
        fix=f"Set {subject.spell(Key.TP)} to {listed(choice.near, 'or') or 'a divisor of the head count'}. "
        f"{choice.note}To use more GPUs, run several servers, or add pipeline stages if the runtime has them.",
        evidence=[*bare_numbers, tp, facts.get(Key.HEADS), facts.get(Key.KV_HEADS)],
        patch=edits.change(facts.get(Key.TP, Standing.CONFIGURED), choice.best) if choice.best else None,
        folds=[*bare_assertions(subject), *subject.symptoms(SIZE_DOES_NOT_DIVIDE)],
    )
