"""A step of an ensemble takes inputs from a decoupled model and from somewhere else.

A decoupled model answers any number of times, so Triton cannot pair its answers with a tensor that comes once.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, step, tensor
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.repository import EnsembleSign
from inspectors.facts.vocabulary import AnySign

STREAMS_MIXED = Message(
    Wording(
        "' receives inputs originated from different decoupled models",
        pattern=r"""(?:in ensemble (?P<model>[^\s',\"]{1,200}), )?step of model '(?P<step>[^']{1,200})' receives inputs originated from different decoupled models""",
    ),
    runtime="triton",
    sign=EnsembleSign.STREAMS_MIXED,
)

_ADVICE: dict[AnySign, Advice] = {
    EnsembleSign.STREAMS_MIXED: Advice(
        "In the ensemble {model}, {step} takes tensors both from a decoupled model and from elsewhere",
        "A decoupled model answers any number of times, so Triton cannot pair them and does not load the ensemble.",
        "Have the decoupled model pass the other tensor through as an output, or delete that mapping. Or set "
        "decoupled: false, which gives up streaming.",
    )
}


def _chain(decoupled: str) -> dict[str, str]:
    first = config("writer", f"model_transaction_policy {{ decoupled: {decoupled} }}")
    second = config(takes=f"{tensor('X')}, {tensor('Z')}")
    return first | second | ensemble(step("writer", gives="Y=mid"), step(takes="X=mid Z=in"))


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_chain("true"), expect="In the ensemble chain, ranker takes tensors both from a decoupled"),
        Example(
            triton_log(
                "in ensemble chain, step of model 'ranker' receives inputs originated from different decoupled models"
            ),
            expect="In the ensemble chain, ranker takes tensors both from a decoupled",
        ),
        Example(_chain("false"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
