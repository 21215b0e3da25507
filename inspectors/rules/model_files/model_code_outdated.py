"""The Python code that came with the model does not fit the installed Transformers, or is incomplete.

A model that is loaded with `trust_remote_code` keeps the code of the day that it was copied.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.model_files import FileSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "TypeError: ChatGLM4Tokenizer._pad() got an unexpected keyword argument 'padding_side'",
            expect="The tokenizer code that came with the model is too old for the",
        ),
        Example(vllm("--trust-remote-code"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FileSign.OWN_CODE_OUTDATED)
