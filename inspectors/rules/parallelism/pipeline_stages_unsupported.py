"""This model, or this entry point, has no pipeline parallelism.

Each architecture needs code of its own for stages. Old releases of vLLM have them only in the server, not in `LLM`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.parallelism import ParallelSign


@rule(
    Scope.ENGINE,
    fires=[
        "NotImplementedError: Pipeline parallelism is not supported for this model. Supported models implement",
        "NotImplementedError: Pipeline parallelism is only supported through AsyncLLMEngine as performance",
        "AssertionError: Pipeline Parallel is not compatible with this model.",
    ],
    silent=["vllm serve org/model -pp 2"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := subject.symptoms(ParallelSign.NO_PIPELINE_STAGES):
        facts, offline = subject.facts, "AsyncLLMEngine" in seen[0].evidence.text
        gpus = (facts.count(Key.TP) or 1) * (facts.count(Key.PP) or 1)
        yield Alarm(
            ERROR,
            CERTAIN,
            f"Pipeline parallelism is not supported {'outside the server' if offline else 'for this model'} by "
            f"{subject.runtime}",
            "The model, and any draft model with it, must be able to run as stages.",
            f"Remove {subject.spell(Key.PP)} and set {subject.spell(Key.TP)} to {gpus if gpus > 1 else 'the GPU count'}"
            ", or upgrade to a release that has stages for it.",
            [*seen, facts.stated(Key.PP)],
        )
