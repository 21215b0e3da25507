"""What Edge-LLM holds beside weights and cache. With no published measurements, it uses TensorRT-LLM's constants."""

from inspectors.calculators.activations import expert_bytes, forward_bytes, logit_bytes, rotary_bytes
from inspectors.calculators.allowance import Overhead, Place, estimate
from inspectors.calculators.fitted import FITTED
from inspectors.calculators.job import Job
from inspectors.calculators.overheads import cuda_context
from inspectors.facts.keys import Key
from inspectors.facts.units import GIB


def loaded(job: Job, stage: int) -> list[Overhead]:
    batch, capacity = job.facts.count(Key.MAX_BATCH_SIZE) or 1, job.facts.count(Key.MAX_SEQ_LEN) or 0
    tokens = batch * (job.facts.count(Key.MAX_INPUT_LEN) or capacity)
    context = FITTED["engine_forward_copies"] * forward_bytes(job, tokens) + expert_bytes(job, tokens)
    return [
        cuda_context(job, Place.INSIDE),
        estimate(
            "Execution context",
            context + logit_bytes(job, batch),
            Place.INSIDE,
            f"a full batch of prompts, {tokens:,} tokens",
            0.6,
            GIB / 2,
        ),
        estimate("Position table", rotary_bytes(job, capacity, 4), Place.INSIDE, f"for {capacity:,} positions", 0.5),
    ]
