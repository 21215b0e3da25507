"""An ensemble has a setting that only real models may have, or a step that is incomplete.

An ensemble only passes tensors on. Instances, optimisation and warm-up belong to the models of its steps.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, step
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.repository import EnsembleSign
from inspectors.facts.vocabulary import AnySign

FIELD_FORBIDDEN = Message(
    Wording(
        " not be specified for ensemble '",
        pattern="(?P<field>instance group|optimization|model_warmup) (?:should|can) not be specified for ensemble "
        "'(?P<model>[^']+)'",
    ),
    runtime="triton",
    sign=EnsembleSign.FIELD_FORBIDDEN,
)
STEP_INCOMPLETE = Message(
    Wording("' in step ", pattern=r"must specify '(?P<field>\w+)' in step \d+ of ensemble '(?P<model>[^']+)'"),
    runtime="triton",
    sign=EnsembleSign.STEP_INCOMPLETE,
)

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
    examples=[
        Example(
            ensemble(extra="instance_group { count: 2 }"),
            expect="The ensemble chain has instance_group, which an ensemble must not have",
        ),
        Example(ensemble(step(gives="")), expect="A step of the ensemble chain has no output_map"),
        Example(
            triton_log("instance group should not be specified for ensemble 'chain'"),
            expect="The ensemble chain has instance_group, which an ensemble must not have",
        ),
        Example(ensemble() | config(extra="instance_group { count: 2 }"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE, lambda details: {"field": details["field"].replace(" ", "_")})
