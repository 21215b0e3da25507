"""An ensemble maps a tensor that its step's model does not have.

This usually comes from mixing the templates of two releases, between which inputs were added or renamed. A step is
checked only when its whole config is at hand and lists its tensors.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, step
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.symptom import Sign
from inspectors.facts.vocabulary import AnySign

_ADVICE: dict[AnySign, Advice] = {
    Sign.ENSEMBLE_TENSOR_MISSING: Advice(
        "{model} maps {tensor}, but {step} has no such {side}",
        "Triton refuses to load the ensemble. In a mapping, the key is the step's name for the tensor and the value "
        "is the ensemble's. Templates from two releases are the usual reason.",
        "Take every config.pbtxt of the repository from one release, or correct the key of that {side}_map.",
    )
}


@rule(
    Scope.DEPLOYMENT,
    fires=[
        config() | ensemble(step(takes="PROMPT=in")),
        triton_log("in ensemble chain, ensemble tensor in is mapping to non-existing input PROMPT in model ranker"),
    ],
    silent=[config() | ensemble()],
)
def check(subject: Subject) -> Iterator[Alarm]:
    yield from advise(subject, _ADVICE)
