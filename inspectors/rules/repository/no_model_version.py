"""A model has no numbered version folder that its version policy accepts.

Every model needs one, even an ensemble, whose folder stays empty. Git and uploads drop empty folders, so before launch
it is reported only where the other models kept theirs, or where the model's file is evidently in the wrong place.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise, not_a_model
from inspectors.diagnosis.examples.common import pbtxt, triton_log
from inspectors.diagnosis.examples.repository import config, ensemble
from inspectors.diagnosis.rule import WARNING, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.repository import LayoutSign
from inspectors.facts.vocabulary import AnySign

VERSION_NOT_PRESENT = Message(
    Wording(
        ", but the version directory is not present",
        pattern=r"version (?P<asked>\d+) is specified for model '(?P<model>[^']{1,200})', but the version directory is "
        r"not present",
    ),
    runtime="triton",
    sign=LayoutSign.VERSION_NOT_PRESENT,
)

_ADVICE: dict[AnySign, Advice] = {
    LayoutSign.VERSION_NOT_PRESENT: Advice(
        (
            "The version_policy of {model} asks for version {asked}, but its folder has only {present}",
            "The version_policy of {model} asks for version {asked}, which has no folder",
        ),
        "A specific policy loads only the versions that it lists.",
        "List a version that exists in version_policy, or delete the policy to load the latest, or create the "
        "version folder {model}/{asked}.",
    ),
    Sign.NO_MODEL_VERSION: Advice(
        "{model} has no version folder that Triton can load",
        (
            "A version folder's name is a plain number with no leading zero, so {misnamed} is passed over.",
            "Its {beside} lies beside the config, and Triton looks only in numbered folders.",
            "Every model needs a numbered folder, even an ensemble, and git drops empty folders.",
        ),
        (
            "Rename {model}/{misnamed} to {model}/1.",
            "Create the folder {model}/1 and move {beside} into it.",
            "Create the folder {model}/1 in the repository, with the model's file if it has one. An empty one needs "
            "a .gitkeep to survive git or a bucket.",
        ),
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            triton_log("at least one version must be available under the version policy of model 'ensemble'"),
            expect="ensemble has no version folder that Triton can load",
        ),
        Example(
            config() | {"models/ranker/model.py": ""}, expect="Create the folder ranker/1 and move model.py into it"
        ),
        Example(config() | {"models/ranker/v1/model.py": ""}, expect="Rename ranker/v1 to ranker/1"),
        Example(
            config() | ensemble() | {"models/ranker/1/model.py": ""},
            expect="chain has no version folder that Triton can load",
        ),
        Example(
            config(extra="version_policy { specific { versions: [ 2 ] } }") | {"models/ranker/1/model.py": ""},
            expect="The version_policy of ranker asks for version 2",
        ),
        Example(pbtxt(), expect=None),
        Example(config() | ensemble(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    empty = [symptom for symptom in subject.symptoms(Sign.NO_MODEL_VERSION) if not not_a_model(symptom)]
    absent = subject.symptoms(LayoutSign.VERSION_NOT_PRESENT)
    by_policy = {symptom.details["model"] for symptom in absent}
    caused = [symptom for symptom in empty if symptom.details.get("model") in by_policy]
    for problem in advise(subject, _ADVICE, among=absent):
        # The policy's other versions are served.
        partly = not caused and all(symptom.logged for symptom in absent)
        yield problem._replace(severity=WARNING) if partly else problem._replace(evidence=[*problem.evidence, *caused])
    yield from advise(subject, _ADVICE, among=[symptom for symptom in empty if symptom not in caused])
