"""An ensemble maps a tensor that its step's model does not have.

This usually comes from mixing the templates of two releases, between which inputs were added or renamed. A step is
checked only when its whole config is at hand and lists its tensors.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, step
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.symptom import Sign
from inspectors.facts.vocabulary import AnySign

ENSEMBLE_TENSOR_MISSING = Message(
    Wording(
        "mapping to non-existing ",
        pattern=r"""(?:in ensemble (?P<model>[^\s',\"]{1,200}), )?(?:ensemble tensor [^\s',\"]{1,200} )?is mapping to non-existing (?P<side>input)(?: (?P<tensor>[^\s',\"]{1,200}) in model (?P<step>[^\s',\"]{1,200}))?""",
    ),
    Wording(
        "mapped from non-existing ",
        pattern=r"""(?:in ensemble (?P<model>[^\s',\"]{1,200}), )?(?:ensemble tensor [^\s',\"]{1,200} )?is mapped from non-existing (?P<side>output)(?: (?P<tensor>[^\s',\"]{1,200}) in model (?P<step>[^\s',\"]{1,200}))?""",
    ),
    runtime="triton",
    sign=Sign.ENSEMBLE_TENSOR_MISSING,
)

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
    examples=[
        Example(config() | ensemble(step(takes="PROMPT=in")), expect="chain maps PROMPT, but ranker has no such input"),
        Example(
            triton_log("in ensemble chain, ensemble tensor in is mapping to non-existing input PROMPT in model ranker"),
            expect="chain maps PROMPT, but ranker has no such input",
        ),
        Example(config() | ensemble(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
