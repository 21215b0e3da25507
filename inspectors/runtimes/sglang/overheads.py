"""What SGLang holds beside weights and cache. It measures none of it: the fraction must leave room."""

from inspectors.calculators import overheads
from inspectors.calculators.activations import expert_bytes, forward_bytes
from inspectors.calculators.allowance import Overhead, Place, estimate
from inspectors.calculators.fitted import FITTED
from inspectors.calculators.job import Job
from inspectors.facts.keys import Key
from inspectors.facts.units import GIB, MIB

MIN_DEFAULT_REQUESTS = 2048


def loaded(job: Job, stage: int) -> list[Overhead]:
    """SGLang prints no total, so a memory figure that the user gives is what it prints: free at the start."""
    parts = [overheads.position_table(job, Place.INSIDE, 4)]
    parts.append(estimate("Loader's leftovers", 0.05 * GIB, Place.INSIDE, "repacking and rounding", least=0.3 * GIB))
    return parts if job.facts.stated(Key.TOTAL_MEMORY) else [*parts, overheads.cuda_context(job, Place.BEFORE)]


def running(job: Job, stage: int) -> list[Overhead]:
    facts, groups = job.facts, job.layout.attention_dp
    tokens, length = facts.count(Key.MAX_BATCHED_TOKENS), facts.count(Key.MAX_SEQ_LEN) or 0
    if not tokens or Key.FREE_MEMORY in facts:
        return []
    requests = max((facts.count(Key.MAX_BATCH_SIZE) or MIN_DEFAULT_REQUESTS) // groups, 1)
    size = FITTED["forward_copies"] * forward_bytes(job, tokens) + expert_bytes(job, tokens // groups)
    graphs = (
        FITTED["graph_mib"] * MIB * job.layout.stages[stage] * min(requests, tokens / 32) / overheads.MAX_GRAPH_BATCH
    )
    table = f"a slot for each token of {requests:,} requests"
    return [
        estimate("Request table", requests * length * 4, Place.OUTSIDE, table, 0.5),
        estimate("Activations", size, Place.OUTSIDE, f"a step of {tokens:,} tokens", 0.5),
        estimate("Workspaces and graphs", GIB / 2 + graphs, Place.OUTSIDE, "attention's workspace, CUDA graphs", 0.8),
    ]
