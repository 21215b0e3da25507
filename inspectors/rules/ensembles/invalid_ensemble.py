"""An ensemble has a setting that only real models may have, lacks its platform, or has an incomplete step.

An ensemble only passes tensors on. A backend, instances, optimisation and warm-up belong to the models of its steps.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, step
from inspectors.diagnosis.rule import CERTAIN, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.formats.pbtxt import PLACEHOLDER
from inspectors.runtimes.triton.model_config import PbtxtConfig

ENSEMBLE_PLATFORM = Message(
    "whose platform is not ensemble",
    "' and empty backend type",
    "must specify 'step' for ensemble",
    "ensemble scheduling must be set for ensemble",
    runtime="triton",
)
FIELD_FORBIDDEN = Message(
    Wording(
        " not be specified for ensemble '",
        pattern=r"(?P<field>instance group|optimization|model_warmup) (?:should|can) not be specified for ensemble "
        r"'(?P<model>[^']+)'",
    ),
    runtime="triton",
)
STEP_INCOMPLETE = Message(
    Wording("' in step ", pattern=r"must specify '(?P<field>\w+)' in step \d+ of ensemble '(?P<model>[^']+)'"),
    runtime="triton",
)


def _partly_an_ensemble(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for file in subject.records(PbtxtConfig):
        node = file.root.last("backend") or file.root.last("platform")
        backend, platform = file.root.text("backend") or "", file.root.text("platform") or ""
        if not node or PLACEHOLDER.search(backend + platform):
            continue
        has_backend = platform == "ensemble" and backend
        lacks_platform = platform != "ensemble" and file.root.last("ensemble_scheduling")
        if has_backend or lacks_platform:
            predicted.append(PredictedFault(file.name, file.quote(node)))
    if fault := load_fault(subject, subject.symptoms(ENSEMBLE_PLATFORM), predicted):
        yield fault.error(
            title=f"The config of {fault.model} is only partly that of an ensemble",
            explanation='An ensemble needs platform: "ensemble" and ensemble_scheduling together, and must not have a '
            "backend.",
            fix='Write platform: "ensemble", delete any backend line, and list the steps in ensemble_scheduling.',
            certainty=CERTAIN,
        )


def _forbidden_field(subject: Subject) -> Iterator[Problem]:
    predicted = [
        PredictedFault(file.name, file.quote(node), field=field)
        for file in subject.records(PbtxtConfig)
        for field in ("instance_group", "optimization", "model_warmup")
        if file.root.last("ensemble_scheduling") and (node := file.root.last(field))
    ]
    if fault := load_fault(subject, subject.symptoms(FIELD_FORBIDDEN), predicted):
        field = fault["field"].replace(" ", "_")  # Triton prints "instance group"
        yield fault.error(
            title=f"The {fault.ensemble} has {field}, which an ensemble must not have",
            explanation="It runs nothing itself, and Triton does not load it.",
            fix=f"Delete {field} from the ensemble's config.pbtxt, and set it in the configs of its steps.",
            certainty=CERTAIN,
        )


def _incomplete_step(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for file in subject.records(PbtxtConfig):
        scheduling = file.root.last("ensemble_scheduling")
        if not scheduling or not file.whole:
            continue
        for node in scheduling.all("step"):
            if missing := [field for field in ("model_name", "input_map", "output_map") if not node.last(field)]:
                predicted.append(PredictedFault(file.name, file.quote(node), field=missing[0]))
    if fault := load_fault(subject, subject.symptoms(STEP_INCOMPLETE), predicted):
        yield fault.error(
            title=f"A step of the {fault.ensemble} has no {fault['field']}",
            explanation="Every step needs a model_name, an input_map and an output_map.",
            fix=f"Add {fault['field']} to that step, or delete the step.",
        )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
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
        Example(ensemble(extra='backend: "python"'), expect="The config of chain is only partly that of an ensemble"),
        Example(ensemble() | config(extra="instance_group { count: 2 }"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from _partly_an_ensemble(subject)
    yield from _forbidden_field(subject)
    yield from _incomplete_step(subject)
