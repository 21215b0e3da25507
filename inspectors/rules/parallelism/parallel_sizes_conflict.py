"""The runtime does not take this combination of parallel sizes.

Expert parallelism, data-parallel attention and decode context parallelism all regroup the GPUs of the
tensor-parallel group, so their sizes must divide it. A list of layers for each pipeline stage must have one entry
for each stage, and add up to the model.
"""

from collections.abc import Iterator

from inspectors.calculators.layout import LAYOUT_KEYS
from inspectors.diagnosis.context.parallel_sizes import logged, problem_with
from inspectors.diagnosis.examples.common import model_config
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
from inspectors.diagnosis.symptoms.parallelism import NO_PIPELINE_STAGES
from inspectors.facts.keys import Key
from inspectors.facts.results.sharding import Obstacle
from inspectors.facts.safe_text import shorten
from inspectors.facts.topics.parallelism import ParallelSign

SIZES_CONFLICT = Message(
    Wording(
        "assert self.tp_size % self.dp_size == 0",
        pattern=r"(?P<of_dp>)(?P<rule>self\.tp_size % self\.dp_size == 0)",
        runtime="sglang",
    ),
    Wording(
        "assert cfg.tp_size % cfg.dp_size == 0",
        pattern=r"(?P<of_dp>)(?P<rule>cfg\.tp_size % cfg\.dp_size == 0)",
        runtime="sglang",
    ),
    Wording(
        "assert cfg.tp_size % cfg.attn_dp_size == 0",
        pattern=r"(?P<of_dp>)(?P<rule>cfg\.tp_size % cfg\.attn_dp_size == 0)",
        runtime="sglang",
    ),
    Wording(
        "tp_size must be divisible by attn_dp_size",
        pattern=r"(?P<of_dp>)(?P<rule>tp_size must be divisible by attn_dp_size[\w *]*)",
        runtime="sglang",
    ),
    Wording(
        "world_size must equal to ",
        pattern="(?P<of_world>)(?P<rule>world_size must equal to [^{]+$)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "must equal to moe_tp_size * moe_ep_size",
        pattern=r"(?P<of_moe>)(?P<rule>tp_size[\w *]{0,12} must equal to moe_tp[^{]+$)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "dcp_size=", pattern=r"(?P<of_dcp>)(?P<rule>tp_size=\d+ must be divisible by ?dcp_size=\d+)", runtime="vllm"
    ),
    Wording(
        "Decode context parallelism for GQA/MQA requires",
        pattern="(?P<of_dcp>)(?P<rule>Decode context parallelism for GQA.+)",
        runtime="vllm",
    ),
    Wording(
        "when enable decode context parallel",
        pattern="(?P<of_dcp>)(?P<rule>(?:tensor parallel size|Total number of q) .+)",
        runtime="vllm",
    ),
    Wording(
        "decode context parallel size must less",
        pattern="(?P<of_dcp>)(?P<rule>decode context parallel size must.+)",
        runtime="vllm",
    ),
    Wording(
        ") exceeds the maximum supported value (",
        pattern=r"(?P<of_dcp>)(?P<rule>`--decode-context-parallel-size` \(\d.+)",
        runtime="vllm",
    ),
    Wording(
        "number of query heads per KV head (",
        pattern=r"(?P<of_dcp>)(?P<rule>number of query heads per KV head \(\d.+)",
        runtime="vllm",
    ),
    Wording(
        "(partitions)=",
        pattern=r"(?P<of_partition>)(?P<rule>(?:len|sum)\(partitions\)=\d+ does not match \w+=\d+)",
        runtime="vllm",
    ),
    sign=ParallelSign.SIZES_CONFLICT,
)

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
    examples=[
        Example(model_config() + _SGLANG + "3", expect="TP 8 does not divide by attention DP 3"),
        Example(
            model_config() + "vllm serve ./m -tp 8 -dcp 2",
            expect="DCP 2 needs 2 copies of each KV head, and 8 heads at TP 8 give 1",
        ),
        Example(
            model_config() + "VLLM_PP_LAYER_PARTITION=10,10 vllm serve ./m -pp 2",
            expect="The list of layers for each stage has 2 stages with 20 layers",
        ),
        Example(
            "python -m sglang.launch_server --model org/unknown --tp 8 --enable-dp-attention --dp 3",
            expect="do not fit together: TP 8 does not divide by attention DP 3",
        ),
        Example(
            "ValueError: tp_size=4 must be divisible by dcp_size=3.",
            expect="fit together: tp_size=4 must be divisible by dcp_size=3",
        ),
        Example(
            "ValueError: sum(partitions)=20 does not match num_hidden_layers=32.",
            expect="do not fit together: sum(partitions)=20 does not match",
        ),
        Example(
            _SGLANG + "3\n    assert self.tp_size % self.dp_size == 0\nAssertionError",
            expect="do not fit together: self.tp_size % self.dp_size == 0",
        ),
        Example(
            "[TensorRT-LLM] TensorRT-LLM version: 0.14.0\nValueError: tp_size must equal to moe_tp_size * moe_ep_size, "
            "but got 4 != 4 * 2",
            expect="fit together: tp_size must equal to moe_tp_size * moe_ep_size",
        ),
        Example(model_config() + _SGLANG + "4", expect=None),
        Example(model_config() + "vllm serve ./m -tp 16 -dcp 2", expect=None),
        Example(model_config() + "VLLM_PP_LAYER_PARTITION=20,12 vllm serve ./m -pp 2", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    problem, (seen, bare) = problem_with(subject, Obstacle.SIZES), logged(subject, ParallelSign.SIZES_CONFLICT)
    if not (problem or seen) or subject.symptoms(NO_PIPELINE_STAGES):
        return
    fix = next((fix for each in seen for kind, fix in _FIXES.items() if f"of_{kind}" in each.details), None)
    yield error(
        certainty=CERTAIN if any(each.logged for each in seen) else LIKELY,
        title=problem or f"The parallel sizes do not fit together: {shorten(seen[0].details['rule'], 160)}",
        explanation=f"The model cannot be laid out this way by {subject.runtime}.",
        fix=f"{fix or 'Change or remove one of these sizes.'} `servescope shard MODEL --gpus N` lists the layouts that "
        "work.",
        evidence=[*seen, *(subject.facts.stated(key) for key in (*LAYOUT_KEYS, Key.PARTITION))],
        folds=bare,
    )
