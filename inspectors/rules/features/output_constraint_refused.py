"""The structured output backend cannot enforce a request's schema, expression or grammar.

Each backend supports a part of JSON Schema and of regular expressions, and a request may have only one constraint.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import chat, vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "ValueError: The provided JSON schema contains features not supported by xgrammar.",
        "ValueError: Only one of regex, json_schema, or ebnf can be set.",
    ],
    silent=[
        vllm("") + chat(response_format={"type": "json_object"}),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureSign.GRAMMAR)
