"""A config's `name` is not the name of its folder.

This usually follows from copying or renaming a model's folder. Clients and ensembles use the folder's name.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.repository import ConfigSign
from inspectors.facts.vocabulary import AnySign

NAME_NOT_FOLDER = Message(
    Wording(
        "directory name must equal model name",
        pattern="(?:directory name '(?P<model>[^']{1,200})' for model '(?P<written>[^']{1,200})', )?directory name "
        "must equal model name",
    ),
    runtime="triton",
    sign=ConfigSign.NAME_NOT_FOLDER,
)

_ADVICE: dict[AnySign, Advice] = {
    ConfigSign.NAME_NOT_FOLDER: Advice(
        (
            'The config in the folder {model} has the name "{written}", which is not that of its folder',
            "A config's name is not that of its folder",
        ),
        "The directory name must equal the model name, so Triton does not load the model.",
        'Set name: "{model}" in its config.pbtxt, or delete the name line, or rename the folder. Ensemble steps and '
        "clients must use the same name.",
        lambda s: edits.Edit(s.evidence, re.escape(s.details["written"]) + "(?=[\"'])", lambda _: s.details["model"]),
        sure=True,
    )
}
_COPY = {"models/draft/config.pbtxt": config()["models/ranker/config.pbtxt"]}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(config() | _COPY, expect='The config in the folder draft has the name "ranker"'),
        Example(
            triton_log("unexpected directory name 'draft' for model 'ranker', directory name must equal model name"),
            expect='The config in the folder draft has the name "ranker"',
        ),
        Example(config(), expect=None),
        Example(_COPY, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
