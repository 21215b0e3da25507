"""The Python code that came with the model does not fit the installed Transformers, or is incomplete.

A model that is loaded with `trust_remote_code` keeps the code of the day that it was copied.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.model_files import FileSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "TypeError: ChatGLM4Tokenizer._pad() got an unexpected keyword argument 'padding_side'",
    ],
    silent=[
        vllm("--trust-remote-code"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FileSign.OWN_CODE_OUTDATED)
