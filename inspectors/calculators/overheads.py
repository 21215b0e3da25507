"""Overheads that all runtimes built on a Python framework have in common."""

from inspectors.calculators.activations import expert_bytes, forward_bytes, logit_bytes, rotary_bytes
from inspectors.calculators.allowance import Overhead, Place, estimate
from inspectors.calculators.fitted import FITTED
from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.gpus import has_nvlink
from inspectors.calculators.job import Job
from inspectors.facts.keys import Key
from inspectors.facts.units import GIB, MIB, plural

# What published logs show to be gone before any weight loads.
CONTEXT, NVLINK_SETUP, PCIE_SETUP = 0.5 * GIB, 1.2 * GIB, 0.2 * GIB
MAX_GRAPH_BATCH = 512


def limits(job: Job) -> tuple[int, int]:
    """The max batched tokens and the max batch size. Raises Unsizable."""
    tokens, sequences = job.facts.count(Key.MAX_BATCHED_TOKENS), job.facts.count(Key.MAX_BATCH_SIZE)
    if not tokens or not sequences:
        raise Unsizable("The overheads depend on the max batch size and the max batched tokens, which are unknown.")
    return tokens, sequences


def talks(job: Job) -> bool:
    """Whether ranks exchange tensors within a layer."""
    layout = job.layout
    return max(layout.tp * layout.cp, layout.ep * layout.expert_tp if job.facts.count(Key.EXPERTS) else 1) > 1


def cuda_context(job: Job, place: Place) -> Overhead:
    if job.layout.gpus == 1:
        return estimate("CUDA context", CONTEXT, place, "one for each process", 0.4)
    setup = NVLINK_SETUP if has_nvlink(job.facts) else PCIE_SETUP
    return estimate("CUDA context", CONTEXT + setup, place, "with NCCL's first buffers", 0.5)


def position_table(job: Job, place: Place, element: int) -> Overhead:
    length = job.sizing.context(job.facts) or 0
    size = rotary_bytes(job, length, element)
    return estimate("Position table", size, place, f"sines and cosines for {length:,} positions", 0.5)


def activations(job: Job, stage: int, place: Place, logit_copies: float) -> Overhead:
    """The forward pass has freed its tensors when sampling begins, but the experts' workspace stays."""
    tokens, sequences = limits(job)
    forward = FITTED["forward_copies"] * forward_bytes(job, tokens)
    logits = logit_copies * logit_bytes(job, min(sequences, tokens))
    sampling = logits if stage == job.layout.pp - 1 else 0
    experts = FITTED["expert_copies"] * expert_bytes(job, tokens)
    formula = f"the larger of a step of {tokens:,} tokens and the logits of {plural(sequences, 'sequence')}"
    if experts:
        formula += ", and the experts' workspace"
    # How much an encoder takes depends on the largest image or video that the server accepts.
    least = (1.5 if job.facts.count(Key.ENCODER_PARAMETERS) else 0.4) * GIB
    part = estimate("Activations", max(forward, sampling) + experts, place, formula, 0.3, least)
    return part._replace(inputs=job.facts.in_effect(Key.MAX_BATCHED_TOKENS, Key.MAX_BATCH_SIZE))


def libraries(job: Job, place: Place, gib: float) -> list[Overhead]:
    parts = [estimate("Workspaces", gib * GIB, place, "cuBLAS, attention and loaded kernels", least=0.25 * GIB)]
    if talks(job):
        linked = has_nvlink(job.facts)
        size = FITTED["nvlink_gib"] * GIB if linked else 0.05 * GIB
        formula = f"NCCL and all-reduce buffers, over {'NVLink' if linked else 'PCIe'}"
        parts.append(estimate("Communication", size, place, formula, 0.4, 0.4 * GIB))
    return parts


def cuda_graphs(job: Job, stage: int, place: Place) -> Overhead:
    """One graph is captured for each of many batch sizes, up to twice the max batch size."""
    layers, share = job.layout.stages[stage], min(2 * limits(job)[1], MAX_GRAPH_BATCH) / MAX_GRAPH_BATCH
    size = 0 if job.facts.flag(Key.EAGER) else FITTED["graph_mib"] * MIB * layers * share
    return estimate("CUDA graphs", size, place, f"{plural(layers, 'layer')}, at each captured batch size", 0.6)
