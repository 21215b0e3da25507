"""No layout of these GPUs holds the sequences that a plan asks for.

The fix lists each single change with which one would, the smallest first. Halving a number counts as 2, a higher
memory fraction as 1.05, FP8 weights as 1.5, 4-bit weights as 2.5, and another GPU as twice its ratio of memory.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.fact import Evidence
from inspectors.facts.units import plural

_PLAN = ("plan", "Qwen3-32B", "--runtime", "vllm", "--gpu", "L40S", "--max-len", "32768", "--max-seqs", "4", "--gpus")


@rule(
    Scope.PLAN,
    examples=[
        Example((*_PLAN, "1"), expect="No layout of 1 × L40S holds 4 sequences of 32,768 tokens"),
        Example((*_PLAN, "4"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    planning = subject.planning
    if not planning or planning.plans:
        return
    asked = f"{plural(planning.max_seqs or 1, 'sequence')} of {planning.max_len:,} tokens"
    ways = [f"{change.summary} ({change.layout})" for change in planning.changes]
    fix = f"The smallest change: {ways[0]}." if ways else "No single change is enough; combine several."
    yield error(
        certainty=LIKELY,
        title=f"No layout of {planning.gpus} × {planning.gpu} holds {asked}",
        explanation=planning.reason,
        fix=fix + (f" Or {'; or '.join(ways[1:])}." if ways[1:] else ""),
        evidence=[Evidence("settings", None, f"{planning.gpus} × {planning.gpu}, {asked}")],
    )
