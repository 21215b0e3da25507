"""SGLang is asked to spread data-parallel replicas over several nodes.

Across nodes it has data parallelism only as data-parallel attention.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.parallel_sizes import nnodes_in_whole_launch
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key

REPLICAS_ACROSS_NODES = Message(
    "multi-node data parallel is not supported unless",
    "multi-node data-parallel replicas are not supported",
    runtime="sglang",
)
_START = "python -m sglang.launch_server --model org/model --dist-init-addr head:5000 --nnodes 2 --node-rank 0 "


@rule(
    runtimes=["sglang"],
    confirmed_by=[REPLICAS_ACROSS_NODES],
    examples=[
        Example(_START + "--tp 8 --dp 2", expect="replicas cannot span several nodes"),
        Example(
            "AssertionError: multi-node data parallel is not supported unless dp attention!",
            expect="replicas cannot span several nodes",
        ),
        Example(_START + "--tp 16 --dp 2 --enable-dp-attention", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, nodes = subject.facts, nnodes_in_whole_launch(subject)
    may_be_for_attention = (
        facts.flag(Key.ATTENTION_DP_ON) or facts.unknown(Key.ATTENTION_DP_ON) or Key.ATTENTION_DP in facts
    )
    if subject.confirmed or (nodes and (facts.count(Key.DP) or 1) > 1 and not may_be_for_attention):
        yield error(
            certainty=LIKELY,
            title="Data-parallel replicas cannot span several nodes",
            explanation=f"Across nodes, {subject.runtime} has data parallelism only for attention.",
            fix="Run one server on each node, behind a router. Or, for a model with experts, set the tensor-parallel "
            "size to all the GPUs and use --enable-dp-attention (from 1.0, --attn-dp-size).",
            evidence=[nodes, facts.stated(Key.DP)],
        )
