"""Asynchronous scheduling is combined with pipeline parallelism, in a release of vLLM that refuses the two.

The newest release allows them, so the launch alone shows the fault only when the inputs give the version.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.setup import Setup, editable
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

REFUSED = Message(
    "Async scheduling is not supported with pipeline",
    "Async scheduling is not yet compatible with pipeline",
    runtime="vllm",
)


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.10", before="0.15"),
    examples=[
        Example(
            vllm("--async-scheduling -pp 2", "0.12.0"),
            expect="Asynchronous scheduling is combined with pipeline parallelism",
        ),
        Example(
            "ValueError: Async scheduling is not supported with pipeline-parallel-size > 1.",
            expect="Asynchronous scheduling is combined with pipeline parallelism",
        ),
        Example(vllm("--async-scheduling -pp 2", "0.16.0"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    scheduling, stages = setup.given("async_scheduling"), setup.several(Key.PP)
    if subject.confirmed or (scheduling and stages):
        yield error(
            certainty=LIKELY,
            title="Asynchronous scheduling is combined with pipeline parallelism, which vLLM refuses before 0.15",
            explanation="The scheduler cannot yet run ahead of several stages.",
            fix="Remove --async-scheduling, or upgrade.",
            evidence=[scheduling, stages],
            patch=edits.remove(editable(scheduling)),
        )
