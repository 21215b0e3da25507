"""A node's rank is not below the number of nodes.

Nodes are numbered from 0.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.parallel_sizes import nnodes_in_whole_launch
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Subject, error, rule
from inspectors.facts.settings import Origin

_START = "python -m sglang.launch_server --model org/model --dist-init-addr head:5000 --tp 16 --nnodes 2 --node-rank "


@rule(
    examples=[
        Example(_START + "2", expect="--node-rank is 2, and 2 nodes are numbered 0 to 1"),
        Example(_START + "1", expect=None),
        Example(_START + "$RANK", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    nodes, rank = nnodes_in_whole_launch(subject), subject.settings.get("node_rank", Origin.LAUNCH, Origin.LOGGED)
    if nodes and nodes.whole and rank and rank.whole and rank.whole >= nodes.whole:
        yield error(
            certainty=LIKELY,
            title=f"{rank.spelling} is {rank.whole}, and {nodes.whole} nodes are numbered 0 to {nodes.whole - 1}",
            explanation="That node's ranks do not exist, so it fails and the others wait for the missing one.",
            fix=f"Number the nodes from 0, with the head as {rank.spelling} 0.",
            evidence=[rank, nodes],
        )
