"""What FastDeploy holds beside weights and cache. No run of it is published, so the constants are vLLM's."""

from inspectors.calculators import overheads
from inspectors.calculators.allowance import Overhead, Place
from inspectors.calculators.fitted import FITTED
from inspectors.calculators.job import Job


def _unmeasured(*parts: Overhead) -> list[Overhead]:
    return [part._replace(uncertainty=2 * part.uncertainty) for part in parts]


def loaded(job: Job, stage: int) -> list[Overhead]:
    """It asks NVML what is in use, so everything on the GPU counts."""
    return _unmeasured(overheads.cuda_context(job, Place.INSIDE))


def running(job: Job, stage: int) -> list[Overhead]:
    """It captures CUDA graphs after it has sized the pool."""
    return _unmeasured(
        overheads.activations(job, stage, Place.INSIDE, FITTED["sorted_logit_copies"]),
        *overheads.libraries(job, Place.INSIDE, FITTED["library_gib"]),
        overheads.cuda_graphs(job, stage, Place.OUTSIDE),
    )
