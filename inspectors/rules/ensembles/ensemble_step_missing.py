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
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.repository import EnsembleSign
from inspectors.facts.vocabulary import AnySign

STEP_MISSING = Message(
    Wording(
        " contains models that are not available",
        pattern=r"""ensemble '?(?P<model>[^\s',\"]{1,200})'? contains models that are not available(?: or ambiguous)?: (?P<step>[^\s',\"]{1,200})""",
    ),
    Wording(
        ": model not found in any model repository",
        pattern="poll model '(?P<step>[^']{1,200})': model not found in any model repository",
    ),
    runtime="triton",
    sign=EnsembleSign.STEP_MISSING,
)
CONTAINS_ITSELF = Message(
    Wording("circular dependency between ensembles: ", then=r"""(?P<model>[^\s',\"]{1,200})"""),
    runtime="triton",
    sign=EnsembleSign.CONTAINS_ITSELF,
)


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
    examples=[
        Example(
            config() | ensemble(step("rankers")),
            expect="Triton is asked to load rankers, which is not in the model repository",
        ),
        Example(ensemble(step("chain")), expect="The ensemble chain depends on itself"),
        Example(
            triton_log("Invalid argument: ensemble chain contains models that are not available or ambiguous: ranker"),
            expect="Triton is asked to load ranker, which is not in the model repository",
        ),
        Example(ensemble(), expect=None),
        Example(config() | ensemble(step(gives="Y=mid"), step("decoder", "IDS=mid", "TEXT=out")), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    # Triton says the same of a model that is there, when it has refused that model's config.
    refused = {s.details.get("model") for s in subject.deployment.symptoms if s.logged and s.sign not in _ADVICE}
    own = [s for s in subject.symptoms(*_ADVICE) if not (s.logged and s.details.get("step", "") in refused)]
    yield from advise(subject, _ADVICE, among=own)
