"""The attention heads do not split evenly over the tensor-parallel GPUs.

The query heads must divide by TP. The KV heads must either divide by TP, or be copied onto it a whole number of times.
"""

from collections.abc import Iterator

from inspectors.calculators.geometry import Geometry
from inspectors.calculators.sharding import head_problem, valid_tp_sizes
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.facts.units import listed
from inspectors.rules.examples import engine
from inspectors.rules.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule


@rule(
    Scope.ENGINE,
    fires=[
        "python convert_checkpoint.py --model_dir ./Qwen2-7B --tp_size 8",
        '{"num_hidden_layers": 40, "hidden_size": 5120, "num_attention_heads": 40, "num_key_value_heads": 10}\n'
        "vllm serve ./model -tp 4",
    ],
    silent=["python convert_checkpoint.py --model_dir ./Qwen2-7B --tp_size 4", engine(heads=32, kv_heads=2, tp=8)],
)
def check(subject: Subject) -> Iterator[Alarm]:
    facts, seen = subject.facts, subject.symptoms(Sign.HEADS_DO_NOT_DIVIDE)
    layout, tp = subject.engine and subject.engine.sharding, facts.stated(Key.TP)
    # An engine that was built has been split, whatever its heads look like from here.
    problem = (
        head_problem(Geometry.of(facts), layout.tp) if layout and tp and tp.standing is not Standing.BUILT else None
    )
    if not (seen or problem):
        return
    sizes = [str(size) for size in valid_tp_sizes(Geometry.of(facts))[:8]] if layout else []
    yield Alarm(
        ERROR,
        CERTAIN if seen or facts.stated(Key.HEADS) else LIKELY,
        problem or "The attention heads do not divide by the tensor-parallel size",
        "Each GPU takes the same whole number of heads, so the model cannot be split this way.",
        f"Set {subject.spell(Key.TP)} to {listed(sizes, 'or') or 'a divisor of the head count'}. "
        "To use more GPUs, run several servers, or add pipeline stages if the runtime has them.",
        [*seen, tp, facts.get(Key.HEADS), facts.get(Key.KV_HEADS)],
    )
