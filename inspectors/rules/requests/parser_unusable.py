"""The tool-call or reasoning parser does not exist in this release, or does not suit the model.

Parsers are added with the models that need them, and each looks for its own family's tokens.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.requests import RequestSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "KeyError: 'invalid tool call parser: qwen25 (chose from { hermes,mistral })'",
            expect="This release has no tool-call parser named qwen25",
        ),
        Example(
            "RuntimeError: DeepSeek R1 reasoning parser could not locate think start/end tokens in the tokenizer!",
            expect="The reasoning parser looks for think tokens that this model's",
        ),
        Example(vllm("--enable-auto-tool-choice --tool-call-parser hermes"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, RequestSign.PARSER_UNUSABLE)
