"""A model's warm-up sample is incomplete, or the model fails on it.

Warm-up is part of loading, so a bad sample keeps a sound model from being served.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import config, refusal
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.repository import ConfigSign
from inspectors.facts.vocabulary import AnySign

_ADVICE: dict[AnySign, Advice] = {
    ConfigSign.WARM_UP_INCOMPLETE: Advice(
        "The warm-up sample of {model} does not fully specify {tensor}",
        "Triton has to make up a real request from it, and does not load the model.",
        "In model_warmup, give it dims with no -1, and one of zero_data, random_data or input_data_file.",
    ),
    ConfigSign.WARM_UP_FAILED: Advice(
        "{model} fails on its warm-up sample {sample}: {problem}",
        "Warm-up is part of loading. Random or zero data is often no valid input, as for token ids or encoded images.",
        "Give model_warmup a real input with input_data_file, from the model's warmup folder, or delete model_warmup.",
    ),
}


def _sample(dims: str) -> dict[str, str]:
    return config(extra=f'model_warmup {{ inputs {{ key: "X" value {{ dims: [ {dims} ] zero_data: true }} }} }}')


@rule(
    Scope.DEPLOYMENT,
    fires=[_sample("-1"), refusal("Invalid argument: failed to run warmup sample 'noise': index out of range; ")],
    silent=[_sample("4")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    yield from advise(subject, _ADVICE)
