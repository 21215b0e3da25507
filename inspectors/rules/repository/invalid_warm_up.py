"""A model's warm-up sample is incomplete, or the model fails on it.

Warm-up is part of loading, so a bad sample keeps a sound model from being served.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import ModelFault, PredictedFault, load_fault
from inspectors.diagnosis.examples.repository import config, refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.runtimes.triton import schema
from inspectors.runtimes.triton.model_config import PbtxtConfig

WARM_UP_INCOMPLETE = Message(
    Wording("warmup setting expects ", then=r"(?:all|input)[^']{1,80}'(?P<tensor>[^']+)'"), runtime="triton"
)
WARM_UP_FAILED = Message(
    Wording(
        "failed to run warmup sample '",
        pattern=r"warmup sample '(?P<sample>[^']+)': (?P<problem>[^;\\]{1,200})",
        generic=True,
    ),
    runtime="triton",
)


def _incomplete_inputs(file: PbtxtConfig) -> Iterator[PredictedFault]:
    for sample in file.root.all("model_warmup"):
        for entry in sample.all("inputs"):
            value = entry.last("value") or entry
            has_data = any(map(value.last, ("zero_data", "random_data", "input_data_file")))
            if -1 in (schema.shape(value, "dims") or ()) or (file.whole and not has_data):
                yield PredictedFault(file.name, file.quote(entry), tensor=entry.text("key"))


def _sample(dims: str) -> dict[str, str]:
    return config(extra=f'model_warmup {{ inputs {{ key: "X" value {{ dims: [ {dims} ] zero_data: true }} }} }}')


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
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
    predicted = [each for file in subject.records(PbtxtConfig) for each in _incomplete_inputs(file)]
    if fault := load_fault(subject, subject.symptoms(WARM_UP_INCOMPLETE), predicted):
        yield fault.error(
            title=f"The warm-up sample of {fault.model} does not fully specify {fault.tensor}",
            explanation="Triton has to make up a real request from it, and does not load the model.",
            fix="In model_warmup, give it dims with no -1, and one of zero_data, random_data or input_data_file.",
        )
    if fault := ModelFault(subject.symptoms(WARM_UP_FAILED)):
        yield fault.error(
            title=f"{fault['model'] or 'The model'} fails on its warm-up sample {fault['sample']}: {fault['problem']}",
            explanation="Warm-up is part of loading. Random or zero data is often not a valid input, as for token ids "
            "or encoded images.",
            fix="Give model_warmup a real input with input_data_file, from the model's warmup folder, or delete "
            "model_warmup.",
        )
