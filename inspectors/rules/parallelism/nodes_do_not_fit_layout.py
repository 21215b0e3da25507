"""The ranks cannot be spread over the nodes as asked.

Every node takes the same number of ranks, and the tensor-parallel size counts the GPUs of all nodes together. Nodes are
numbered from 0. SGLang spreads data parallelism over nodes only as data-parallel attention.
"""

import math
from collections.abc import Iterator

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
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.units import plural
from inspectors.facts.versions import Span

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
REPLICAS_ACROSS_NODES = Message(
    "multi-node data parallel is not supported unless",
    "multi-node data-parallel replicas are not supported",
    runtime="sglang",
)
NODES_SHARE_ALL_RANKS = {"vllm": Span()}
REPLICAS_STAY_ON_ONE_NODE = {"sglang": Span()}

_SGLANG = "python -m sglang.launch_server --model org/model --dist-init-addr head:5000 "


@rule(
    Scope.ENGINE,
    examples=[
        Example(_SGLANG + "--tp 16 --nnodes 3 --node-rank 0", expect="16 ranks cannot be divided over 3 nodes"),
        Example(
            _SGLANG + "--tp 16 --nnodes 2 --node-rank 2", expect="--node-rank is 2, and 2 nodes are numbered 0 to 1"
        ),
        Example(
            _SGLANG + "--tp 8 --dp 2 --nnodes 2 --node-rank 0",
            expect="Data-parallel replicas cannot span several nodes",
        ),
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
        Example(
            "AssertionError: multi-node data parallel is not supported unless dp attention!",
            expect="Data-parallel replicas cannot span several nodes",
        ),
        Example(_SGLANG + "--tp 16 --dp 2 --enable-dp-attention --nnodes 2 --node-rank 1", expect=None),
        Example(_SGLANG + "--tp 1 --pp-size 3 --nnodes 3 --node-rank $RANK", expect=None),
        Example(_SGLANG + "--tp $TP --nnodes 3", expect=None),
        Example("vllm serve org/model -tp 8 -dp 3 --nnodes 3", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts = subject.facts
    written, own = (subject.settings.get(name, Origin.LAUNCH, Origin.LOGGED) for name in ("nnodes", "node_rank"))
    nodes = (written and written.whole) or 1
    keys = (Key.TP, Key.PP, Key.DP, Key.CP) if subject.has(NODES_SHARE_ALL_RANKS) else (Key.TP, Key.PP)
    ranks = math.prod(facts.count(key) or 1 for key in keys)
    is_known = nodes > 1 and Key.SETTINGS_FILE in facts and not facts.unknown(*keys, Key.ATTENTION_DP_ON)
    sizes = [facts.stated(key) for key in keys]

    seen = subject.symptoms(NODES_DO_NOT_DIVIDE)
    if seen and "ranks" in seen[0].details:
        ranks, nodes = int(seen[0].details["ranks"]), int(seen[0].details["nodes"]) or 1
    if seen or (is_known and ranks % nodes):
        yield error(
            certainty=CERTAIN if seen else LIKELY,
            title=f"{plural(ranks, 'rank')} cannot be divided over {nodes} nodes"
            if ranks % nodes
            else "The tensor-parallel size is not divisible by the number of nodes",
            explanation="The parallel sizes count the GPUs of all nodes together, and every node takes the same "
            "number.",
            fix=f"Make {subject.spell(Key.TP)} × {subject.spell(Key.PP)} a multiple of --nnodes, or use fewer nodes.",
            evidence=[*seen, written, *sizes],
        )

    seen, replicas = subject.symptoms(REPLICAS_ACROSS_NODES), facts.count(Key.DP) or 1
    is_plain = replicas > 1 and not facts.flag(Key.ATTENTION_DP_ON) and Key.ATTENTION_DP not in facts
    if seen or (is_known and is_plain and subject.has(REPLICAS_STAY_ON_ONE_NODE)):
        yield error(
            certainty=CERTAIN if seen else LIKELY,
            title="Data-parallel replicas cannot span several nodes",
            explanation=f"Across nodes, {subject.runtime} has data parallelism only for attention.",
            fix="Run one server on each node, behind a router. Or, for a model with experts, set the tensor-parallel "
            "size to all the GPUs and use --enable-dp-attention (from 1.0, --attn-dp-size).",
            evidence=[*seen, written, facts.stated(Key.DP)],
        )

    if is_known and own and (own.whole or 0) >= nodes:
        yield error(
            certainty=LIKELY,
            title=f"{own.spelling} is {own.whole}, and {nodes} nodes are numbered 0 to {nodes - 1}",
            explanation="That node's ranks do not exist, so it fails and the others wait for the missing one.",
            fix=f"Number the nodes from 0, with the head as {own.spelling} 0.",
            evidence=[own, written],
        )
