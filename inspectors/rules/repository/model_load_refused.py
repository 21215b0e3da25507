"""Triton refuses to load a model before its backend has seen it.

It has no config, its platform is not in this build, or a limit of the server forbids the load.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.repository import ServerSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            refusal("Not found: model configuration is not provided for model 'ranker'"),
            expect="ranker has no config.pbtxt, and this server does not work one out",
        ),
        Example(
            refusal("Invalid argument: unknown platform 'tensorflow_graphdef'"),
            expect="This server has no backend for the platform tensorflow_graphdef",
        ),
        Example(triton_log("successfully loaded 'ranker'"), expect=None),
    ],
    sources=[
        "https://github.com/triton-inference-server/server/issues/2223",
        "https://github.com/triton-inference-server/server/issues/5197",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ServerSign.LOAD_REFUSED)
