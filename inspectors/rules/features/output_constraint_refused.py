"""The structured output backend cannot enforce a request's schema, expression or grammar.

Each backend supports a part of JSON Schema and of regular expressions, and a request may have only one constraint.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import chat, vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ValueError: The provided JSON schema contains features not supported by xgrammar.",
            expect="The request's JSON schema uses keywords that the xgrammar backend",
        ),
        Example(
            "ValueError: Only one of regex, json_schema, or ebnf can be set.",
            expect="The request has more than one of regex, json_schema and ebnf",
        ),
        Example(vllm("") + chat(response_format={"type": "json_object"}), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.GRAMMAR)
