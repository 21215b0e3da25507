"""A config's `name` is not the name of its folder.

This usually follows from copying or renaming a model's folder. Clients and ensembles use the folder's name.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.context.repository import Repository
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config
from inspectors.diagnosis.rule import CERTAIN, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.served import ServedModel
from inspectors.facts.topics.repository import ModelFolder

NAME_NOT_FOLDER = Message(
    Wording(
        "directory name must equal model name",
        pattern=r"(?:directory name '(?P<model>[^']{1,200})' for model '(?P<written>[^']{1,200})', )?directory name "
        r"must equal model name",
    ),
    runtime="triton",
)


def _misnamed(folder: ModelFolder, model: ServedModel) -> PredictedFault | None:
    if not model.name or model.name == folder.name or "$" in model.name:
        return None
    patch = Edit(model.evidence, re.escape(model.name) + "(?=[\"'])", lambda _: folder.name)
    return PredictedFault(folder.name, model.evidence, patch=patch, written=model.name)


_COPY = {"models/draft/config.pbtxt": config()["models/ranker/config.pbtxt"]}


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(config() | _COPY, expect='The config in the folder draft has the name "ranker"'),
        Example(
            triton_log("unexpected directory name 'draft' for model 'ranker', directory name must equal model name"),
            expect='The config in the folder draft has the name "ranker"',
        ),
        Example(triton_log("directory name must equal model name"), expect="A config's name is not that of its folder"),
        Example(config(), expect=None),
        Example(_COPY, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    predicted = [each for folder, model in Repository(subject).models_to_load() if (each := _misnamed(folder, model))]
    if fault := load_fault(subject, subject.symptoms(NAME_NOT_FOLDER), predicted):
        title = "A config's name is not that of its folder"
        if fault["written"]:
            title = (
                f'The config in the folder {fault.model} has the name "{fault["written"]}", which is not that of its '
                "folder"
            )
        yield fault.error(
            title=title,
            explanation="The directory name must equal the model name, so Triton does not load the model.",
            fix=f'Set name: "{fault.model}" in its config.pbtxt, or delete the name line, or rename the folder. '
            "Ensemble steps and clients must use the same name.",
            certainty=CERTAIN,
        )
