"""The ranks cannot be divided evenly over the nodes.

Every node takes the same number of ranks, and the tensor-parallel size counts the GPUs of all nodes together.
"""

import math
from collections.abc import Iterator

from inspectors.diagnosis.context.parallel_sizes import nnodes_in_whole_launch
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.units import plural

NODES_DO_NOT_DIVIDE = Message(
    Wording("tp_size must be divisible by number of nodes", runtime="sglang"),
    Wording(
        " must be divisible by nnodes=",
        pattern=r"world_size=(?P<ranks>\d{1,5}) must be divisible by nnodes=(?P<nodes>\d{1,5})",
        runtime="vllm",
    ),
    Wording(
        "` must evenly divide the total world size (",
        pattern=r"`--nnodes (?P<nodes>\d{1,5})` must evenly divide the total world size \((?P<ranks>\d{1,5})",
        runtime="vllm",
    ),
)

_SGLANG = "python -m sglang.launch_server --model org/model --dist-init-addr head:5000 "


@rule(
    confirmed_by=[NODES_DO_NOT_DIVIDE],
    examples=[
        Example(_SGLANG + "--tp 16 --nnodes 3 --node-rank 0", expect="16 ranks cannot be divided over 3 nodes"),
        Example(
            "vllm serve org/model -tp 8 --nnodes 3", expect="Make -tp × --pipeline-parallel-size a multiple of --nnodes"
        ),
        Example(
            "AssertionError: tp_size must be divisible by number of nodes",
            expect="The tensor-parallel size is not divisible by the number of nodes",
        ),
        Example(
            "AssertionError: world_size=8 must be divisible by nnodes=3.",
            expect="Make --tensor-parallel-size × --pipeline-parallel-size a multiple of",
        ),
        Example(_SGLANG + "--tp 16 --dp 2 --enable-dp-attention --nnodes 2 --node-rank 1", expect=None),
        Example(_SGLANG + "--tp 1 --pp-size 3 --nnodes 3 --node-rank $RANK", expect=None),
        Example(_SGLANG + "--tp $TP --nnodes 3", expect=None),
        Example("vllm serve org/model -tp 8 -dp 3 --nnodes 3", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, written = subject.facts, nnodes_in_whole_launch(subject)
    keys = (Key.TP, Key.PP, Key.DP, Key.CP) if subject.runs("vllm") else (Key.TP, Key.PP)
    ranks = subject.number("ranks") or math.prod(facts.count(key) or 1 for key in keys)
    nodes = subject.number("nodes") or (written.whole if written else None) or 1
    if not subject.confirmed and (facts.unknown(*keys, Key.ATTENTION_DP_ON) or ranks % nodes == 0):
        return
    title = "The tensor-parallel size is not divisible by the number of nodes"
    if ranks % nodes:
        title = f"{plural(ranks, 'rank')} cannot be divided over {nodes} nodes"
    yield error(
        certainty=LIKELY,
        title=title,
        explanation="The parallel sizes count the GPUs of all nodes together, and every node takes the same number.",
        fix=f"Make {subject.spell(Key.TP)} × {subject.spell(Key.PP)} a multiple of --nnodes, or use fewer nodes.",
        evidence=[written, *map(facts.stated, keys)],
    )
