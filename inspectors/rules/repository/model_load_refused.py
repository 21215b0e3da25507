"""Triton refuses to load a model before its backend has seen it.

It has no config, its platform is not in this build, or a limit of the server forbids the load.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.repository import ServerSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        refusal("Not found: model configuration is not provided for model 'ranker'"),
        refusal("Invalid argument: unknown platform 'tensorflow_graphdef'"),
    ],
    silent=[triton_log("successfully loaded 'ranker'")],
    sources=[
        "https://github.com/triton-inference-server/server/issues/2223",
        "https://github.com/triton-inference-server/server/issues/5197",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ServerSign.LOAD_REFUSED)
