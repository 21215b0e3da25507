"""An ensemble's step, or a load, names a model that is not in the repository; or an ensemble contains itself.

A model that was not handed over is unknown. So before launch it is reported only when another model, which no step
uses, has the step's tensors.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, step
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.repository import EnsembleSign
from inspectors.facts.vocabulary import AnySign


def _correct_the_name(symptom: Symptom) -> edits.Edit | None:
    if not (meant := symptom.details.get("meant")):
        return None
    return edits.Edit(symptom.evidence, re.escape(symptom.details["step"]) + "(?=[\"'])", lambda _: meant)


_ADVICE: dict[AnySign, Advice] = {
    EnsembleSign.STEP_MISSING: Advice(
        "Triton is asked to load {step}, which is not in the model repository",
        "An ensemble step's model_name, like --load-model, must be the name of a model's folder.",
        (
            'Set model_name: "{meant}" in that step, or add the model {step}.',
            "Add the model {step} to the repository. If the step means {unused}, which has its tensors and which "
            'nothing uses, set model_name: "{unused}".',
            "Add the model {step} to the repository, or correct the name where it is asked for. If an ensemble is "
            "not used, delete its folder.",
        ),
        _correct_the_name,
    ),
    EnsembleSign.CONTAINS_ITSELF: Advice(
        "The ensemble {model} depends on itself",
        "A circular dependency can never be loaded.",
        "Correct model_name in its steps. The ensemble and the models that it calls need different names.",
        sure=True,
    ),
}


@rule(
    Scope.DEPLOYMENT,
    fires=[
        config() | ensemble(step("rankers")),
        ensemble(step("chain")),
        triton_log("Invalid argument: ensemble chain contains models that are not available or ambiguous: ranker"),
    ],
    silent=[ensemble(), config() | ensemble(step(gives="Y=mid"), step("decoder", "IDS=mid", "TEXT=out"))],
)
def check(subject: Subject) -> Iterator[Alarm]:
    # Triton says the same of a model that is there, when it has refused that model's config.
    refused = {s.details.get("model") for s in subject.deployment.symptoms if s.logged and s.sign not in _ADVICE}
    own = [s for s in subject.symptoms(*_ADVICE) if not (s.logged and s.details.get("step", "") in refused)]
    yield from advise(subject, _ADVICE, among=own)
