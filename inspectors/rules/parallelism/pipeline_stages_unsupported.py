"""This model, or this entry point, has no pipeline parallelism.

Each architecture needs code of its own for stages. Old releases of vLLM have them only in the server, not in `LLM`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import Example, Problem, Subject, error, rule
from inspectors.diagnosis.symptoms.parallelism import NO_PIPELINE_STAGES
from inspectors.facts.keys import Key


@rule(
    confirmed_by=[NO_PIPELINE_STAGES],
    examples=[
        Example(
            "NotImplementedError: Pipeline parallelism is not supported for this model. Supported models implement",
            expect="Pipeline parallelism is not supported for this model by vLLM",
        ),
        Example(
            "NotImplementedError: Pipeline parallelism is only supported through AsyncLLMEngine as performance",
            expect="Pipeline parallelism is not supported outside the server by vLLM",
        ),
        Example(
            "AssertionError: Pipeline Parallel is not compatible with this model.",
            expect="Pipeline parallelism is not supported for this model by SGLang",
        ),
        Example("vllm serve org/model -pp 2", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not subject.confirmed:
        return
    where = "outside the server" if "AsyncLLMEngine" in subject.confirmed[0].evidence.text else "for this model"
    gpus = (subject.facts.count(Key.TP) or 1) * (subject.facts.count(Key.PP) or 1)
    yield error(
        title=f"Pipeline parallelism is not supported {where} by {subject.runtime}",
        explanation="The model, and any draft model with it, must be able to run as stages.",
        fix=f"Remove {subject.spell(Key.PP)} and set {subject.spell(Key.TP)} to {gpus if gpus > 1 else 'the GPU count'}"
        ", or upgrade to a release that has stages for it.",
        evidence=[subject.facts.stated(Key.PP)],
    )
