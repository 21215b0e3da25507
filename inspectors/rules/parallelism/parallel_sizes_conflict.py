"""The runtime does not take this combination of parallel sizes.

Expert parallelism, data-parallel attention and decode context parallelism all regroup the GPUs of the
tensor-parallel group, so their sizes must divide it. A list of layers for each pipeline stage must have one entry
for each stage, and add up to the model.
"""

from collections.abc import Iterator

from inspectors.calculators.layout import LAYOUT_KEYS
from inspectors.diagnosis.context.parallel_sizes import logged, problem_with
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.results.sharding import Obstacle
from inspectors.facts.safe_text import shorten
from inspectors.facts.topics.parallelism import ParallelSign

_SGLANG = "python -m sglang.launch_server --model ./m --tp 8 --enable-dp-attention --dp "
_FIXES = {
    "dcp": "Lower the decode-context-parallel size: it must divide TP, and for grouped-query attention be at most TP "
    "over the number of KV heads.",
    "partition": "Give one layer count for each pipeline stage, so that they add up to the model's layers.",
    "dp": "Set the data-parallel size to a divisor of the tensor-parallel size, which counts all the GPUs.",
    "moe": "Make the experts' tensor-parallel size times the expert-parallel size equal TP, or set only one of them.",
    "world": "Set --tp_size and --pp_size so that their product is the world size.",
}


@rule(
    Scope.ENGINE,
    fires=[
        model_config() + _SGLANG + "3",
        model_config() + "vllm serve ./m -tp 8 -dcp 2",
        model_config() + "VLLM_PP_LAYER_PARTITION=10,10 vllm serve ./m -pp 2",
        "python -m sglang.launch_server --model org/unknown --tp 8 --enable-dp-attention --dp 3",
        "ValueError: tp_size=4 must be divisible by dcp_size=3.",
        "ValueError: sum(partitions)=20 does not match num_hidden_layers=32.",
        _SGLANG + "3\n    assert self.tp_size % self.dp_size == 0\nAssertionError",
        "[TensorRT-LLM] TensorRT-LLM version: 0.14.0\nValueError: tp_size must equal to moe_tp_size * moe_ep_size, "
        "but got 4 != 4 * 2",
    ],
    silent=[
        model_config() + _SGLANG + "4",
        model_config() + "vllm serve ./m -tp 16 -dcp 2",
        model_config() + "VLLM_PP_LAYER_PARTITION=20,12 vllm serve ./m -pp 2",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    problem, (seen, bare) = problem_with(subject, Obstacle.SIZES), logged(subject, ParallelSign.SIZES_CONFLICT)
    if not (problem or seen) or subject.symptoms(ParallelSign.NO_PIPELINE_STAGES):
        return
    fix = next((fix for each in seen for kind, fix in _FIXES.items() if f"of_{kind}" in each.details), None)
    yield Alarm(
        ERROR,
        CERTAIN if any(each.logged for each in seen) else LIKELY,
        problem or f"The parallel sizes do not fit together: {shorten(seen[0].details['rule'], 160)}",
        f"The model cannot be laid out this way by {subject.runtime}.",
        f"{fix or 'Change or remove one of these sizes.'} `servescope shard MODEL --gpus N` lists the layouts that "
        "work.",
        [*seen, *(subject.facts.stated(key) for key in (*LAYOUT_KEYS, Key.PARTITION))],
        folds=bare,
    )
