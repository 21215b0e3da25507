"""An ensemble has a setting that only real models may have, or a step that is incomplete.

An ensemble only passes tensors on. Instances, optimisation and warm-up belong to the models of its steps.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, step
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.repository import EnsembleSign
from inspectors.facts.vocabulary import AnySign

_ADVICE: dict[AnySign, Advice] = {
    EnsembleSign.FIELD_FORBIDDEN: Advice(
        "The ensemble {model} has {field}, which an ensemble must not have",
        "It runs nothing itself, and Triton does not load it.",
        "Delete {field} from the ensemble's config.pbtxt, and set it in the configs of its steps.",
        sure=True,
    ),
    EnsembleSign.STEP_INCOMPLETE: Advice(
        "A step of the ensemble {model} has no {field}",
        "Every step needs a model_name, an input_map and an output_map.",
        "Add {field} to that step, or delete the step.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    fires=[
        ensemble(extra="instance_group { count: 2 }"),
        ensemble(step(gives="")),
        triton_log("instance group should not be specified for ensemble 'chain'"),
    ],
    silent=[ensemble() | config(extra="instance_group { count: 2 }")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    yield from advise(subject, _ADVICE, lambda details: {"field": details["field"].replace(" ", "_")})
