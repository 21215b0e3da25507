"""Hugging Face cannot be reached, and the server starts from its cache after trying.

The loader asks the Hub for newer files before it uses the cached ones, and each attempt has to time out.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import failed_lookups
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, info, rule
from inspectors.diagnosis.symptoms.model_files import HUB_ERRORS

_TIMEOUT = (
    "requests.exceptions.ConnectionError: HTTPSConnectionPool(host='huggingface.co', port=443): Read timed out.\n"
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _TIMEOUT + "Loading safetensors checkpoint shards: 100% Completed | 4/4", expect="Set HF_HUB_OFFLINE=1"
        ),
        Example(_TIMEOUT, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    lines = subject.symptoms(*HUB_ERRORS)
    if lines and not failed_lookups(subject.with_only_engine(), *HUB_ERRORS):
        yield info(
            certainty=LIKELY,
            title="Hugging Face could not be reached, and the cached model was used",
            explanation="Each attempt to look for newer files delays the start.",
            fix="Set HF_HUB_OFFLINE=1.",
            evidence=lines,
            folds=earlier_errors(subject, lines),
        )
