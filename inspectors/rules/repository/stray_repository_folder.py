"""The model repository holds a folder that is no model, such as `.ipynb_checkpoints`.

Triton tries to load every subfolder, hidden ones too, and by default it exits when one fails.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise, not_a_model
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config
from inspectors.diagnosis.rule import CERTAIN, Example, Problem, Scope, Subject, rule
from inspectors.diagnosis.symptoms.repository import CONFIG_MISSING, NO_BACKEND
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.repository import LayoutSign
from inspectors.facts.vocabulary import AnySign
from inspectors.runtimes.topic import foretold

_ADVICE: dict[AnySign, Advice] = {
    LayoutSign.STRAY_FOLDER: Advice(
        "Triton takes the stray folder {folder} in the repository for a model",
        "It tries to load every subfolder, hidden ones too, and exits when one fails.",
        "Delete {folder} from the repository, or move the models to a folder of their own. Or load them by name, with "
        "--model-control-mode=explicit and --load-model.",
    )
}
_CHECKPOINT = {"models/.ipynb_checkpoints/notes.txt": "notes"}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(config() | _CHECKPOINT, expect="Triton takes the stray folder .ipynb_checkpoints in the repository"),
        Example(
            triton_log("at least one version must be available under the version policy of model '.ipynb_checkpoints'"),
            expect="Triton takes the stray folder .ipynb_checkpoints in the repository",
        ),
        Example(
            config()
            | _CHECKPOINT
            | {"go.sh": "tritonserver --model-repository models --model-control-mode explicit --load-model ranker"},
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    complaints = subject.symptoms(Sign.NO_MODEL_VERSION, NO_BACKEND, CONFIG_MISSING)
    seen = [symptom for symptom in complaints if not_a_model(symptom) == "stray"]
    named = [foretold(LayoutSign.STRAY_FOLDER, s.evidence, folder=s.details["model"]) for s in seen]
    for problem in advise(subject, _ADVICE, among=named + subject.symptoms(*_ADVICE), at_load=not seen):
        yield problem._replace(certainty=CERTAIN, evidence=[*seen, *problem.evidence]) if seen else problem
