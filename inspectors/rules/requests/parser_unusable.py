"""The tool-call or reasoning parser does not exist in this release, or does not suit the model.

Parsers are added with the models that need them, and each looks for its own family's tokens.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.requests import RequestSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "KeyError: 'invalid tool call parser: qwen25 (chose from { hermes,mistral })'",
        "RuntimeError: DeepSeek R1 reasoning parser could not locate think start/end tokens in the tokenizer!",
    ],
    silent=[
        vllm("--enable-auto-tool-choice --tool-call-parser hermes"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, RequestSign.PARSER_UNUSABLE)
