"""The attention heads do not split evenly over the tensor-parallel GPUs.

The query heads must divide by TP. The KV heads must either divide by TP, or be copied onto it a whole number of times.
The heads of recurrent layers must divide by TP too.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.layout_choice import choose_tp
from inspectors.diagnosis.context.parallel_sizes import logged, problem_with, valid_tp_sizes
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.diagnosis.symptoms.parallelism import SIZE_DOES_NOT_DIVIDE
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.results.sharding import Obstacle
from inspectors.facts.units import divisors, listed

HEADS_DO_NOT_DIVIDE = Message(
    Wording("num_attention_heads must be divisible by tp_size", runtime="tensorrt-llm"),
    Wording(
        "must be divisible by tensor parallel size",
        pattern=r"attention heads \((?P<count>\d{1,5})\) must be divisible by tensor parallel size \((?P<size>\d{1,5})",
        runtime="vllm",
    ),
    Wording(
        "_heads % ",
        pattern=r"assert \(?[\w.]{0,40}?(?P<kv>kv_)?heads % (?:self\.)?(?:attn_)?(?:tp_size|tp_world_size|"
        r"tensor_model_parallel_world_size) == 0",
    ),
    Wording(
        " % self.total_num_kv_heads == 0",
        pattern=r"assert (?:self\.)?(?:attn_)?(?:tp_size|tp_world_size|tensor_model_parallel_world_size) % "
        r"self.total_num_(?P<kv>kv)",
    ),
)


@rule(
    Scope.ENGINE,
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
    facts, (seen, bare) = subject.facts, logged(subject, HEADS_DO_NOT_DIVIDE)
    problem, tp = problem_with(subject, Obstacle.HEADS), facts.stated(Key.TP)
    if not (seen or problem):
        return
    seen += subject.symptoms(SIZE_DOES_NOT_DIVIDE) if problem else []
    sizes, details = valid_tp_sizes(subject), seen[0].details if seen else {}
    if "count" in details:
        problem = f"{details['count']} attention heads do not divide by tensor-parallel size {details['size']}"
        sizes = sizes or [str(size) for size in divisors(int(details["count"])) if size <= 16]
    written, kind = facts.get(Key.TP, Standing.CONFIGURED), "KV" if details.get("kv") else "attention"
    now = facts.count(Key.TP) or int(details.get("size", 0))
    choice = choose_tp(subject, [int(size) for size in sizes], now)
    yield error(
        certainty=CERTAIN if seen or facts.stated(Key.HEADS) else LIKELY,
        title=problem
        or f"The number of {kind} heads is not divisible by the tensor-parallel size" + f" of {tp}" * bool(tp),
        explanation="Each GPU takes the same whole number of heads, so the model cannot be split this way.",
        fix=f"Set {subject.spell(Key.TP)} to {listed(choice.near, 'or') or 'a divisor of the head count'}. "
        f"{choice.note}To use more GPUs, run several servers, or add pipeline stages if the runtime has them.",
        evidence=[*seen, tp, facts.get(Key.HEADS), facts.get(Key.KV_HEADS)],
        patch=edits.change(written, choice.best) if choice.best else None,
        folds=[*bare, *subject.symptoms(SIZE_DOES_NOT_DIVIDE)],
    )
