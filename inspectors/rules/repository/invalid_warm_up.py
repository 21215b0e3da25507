"""A model's warm-up sample is incomplete, or the model fails on it.

Warm-up is part of loading, so a bad sample keeps a sound model from being served.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import config, refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.repository import ConfigSign
from inspectors.facts.vocabulary import AnySign

WARM_UP_INCOMPLETE = Message(
    Wording("warmup setting expects ", then="(?:all|input)[^']{1,80}'(?P<tensor>[^']+)'"),
    runtime="triton",
    sign=ConfigSign.WARM_UP_INCOMPLETE,
)
WARM_UP_FAILED = Message(
    Wording(
        "failed to run warmup sample '",
        pattern=r"warmup sample '(?P<sample>[^']+)': (?P<problem>[^;\\]{1,200})",
        generic=True,
    ),
    runtime="triton",
)

_ADVICE: dict[AnySign, Advice] = {
    ConfigSign.WARM_UP_INCOMPLETE: Advice(
        "The warm-up sample of {model} does not fully specify {tensor}",
        "Triton has to make up a real request from it, and does not load the model.",
        "In model_warmup, give it dims with no -1, and one of zero_data, random_data or input_data_file.",
    ),
    WARM_UP_FAILED: Advice(
        "{model} fails on its warm-up sample {sample}: {problem}",
        "Warm-up is part of loading. Random or zero data is often no valid input, as for token ids or encoded images.",
        "Give model_warmup a real input with input_data_file, from the model's warmup folder, or delete model_warmup.",
    ),
}


def _sample(dims: str) -> dict[str, str]:
    return config(extra=f'model_warmup {{ inputs {{ key: "X" value {{ dims: [ {dims} ] zero_data: true }} }} }}')


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_sample("-1"), expect="The warm-up sample of ranker does not fully specify X"),
        Example(
            refusal("Invalid argument: failed to run warmup sample 'noise': index out of range; "),
            expect="ranker fails on its warm-up sample noise: index out of range",
        ),
        Example(_sample("4"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
