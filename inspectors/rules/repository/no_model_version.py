"""A model has no numbered version folder.

Every model needs one, even an ensemble, whose folder stays empty. Git and uploads drop empty folders, so the rule
goes by Triton's own error and not by the files that were handed over.
"""

from collections.abc import Iterator

from inspectors.facts.symptom import Sign
from inspectors.rules.examples import pbtxt, triton_log
from inspectors.rules.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule


@rule(
    Scope.DEPLOYMENT,
    fires=[triton_log("at least one version must be available under the version policy of model 'ensemble'")],
    silent=[pbtxt()],
)
def check(subject: Subject) -> Iterator[Alarm]:
    seen = subject.symptoms(Sign.NO_MODEL_VERSION)
    for model in dict.fromkeys(symptom.details["model"] for symptom in seen):
        yield Alarm(
            ERROR,
            LIKELY,
            f"{model} has no version folder that Triton can load",
            "Every model needs a numbered folder, even an ensemble, and git drops empty folders.",
            f"Create the folder {model}/1 in the repository. If it is there, check the model's version_policy.",
            [symptom for symptom in seen if symptom.details["model"] == model],
        )
