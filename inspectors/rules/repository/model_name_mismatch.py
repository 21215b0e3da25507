"""A config's `name` is not the name of its folder.

This usually follows from copying or renaming a model's folder. Clients and ensembles use the folder's name.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.repository import ConfigSign
from inspectors.facts.vocabulary import AnySign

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
    fires=[
        config() | _COPY,
        triton_log("unexpected directory name 'draft' for model 'ranker', directory name must equal model name"),
    ],
    silent=[config(), _COPY],
)
def check(subject: Subject) -> Iterator[Alarm]:
    yield from advise(subject, _ADVICE)
