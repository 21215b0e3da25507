"""Asynchronous scheduling is on beside a kind of speculative decoding that it does not support.

The launch alone shows the fault only for the releases of vLLM that allow no kind at all.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.setup import Setup, editable
from inspectors.diagnosis.context.speculation import speculation
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message(
    "speculative decoding is not supported with async scheduling",
    "async scheduling is only supported with EAGLE",
    "async scheduling with spec decoding doesn't yet support",
    runtime="vllm",
)

_NGRAM = """--speculative-config '{"method": "ngram", "num_speculative_tokens": 3}'"""


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.10", before="0.11.1"),
    examples=[
        Example(
            vllm("--async-scheduling " + _NGRAM, "0.11.0"),
            expect="Asynchronous scheduling does not support this speculative decoding set-up in this release",
        ),
        Example(
            "ValueError: Currently, speculative decoding is not supported with async scheduling.",
            expect="Asynchronous scheduling does not support this speculative decoding set-up in this release",
        ),
        Example(vllm("--async-scheduling", "0.11.0"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    scheduling, draft = setup.given("async_scheduling"), speculation(setup)
    if subject.confirmed or (scheduling and draft):
        yield error(
            certainty=LIKELY,
            title="Asynchronous scheduling does not support this speculative decoding set-up in this release",
            explanation="Up to 0.11.0 it works with none. Later releases allow EAGLE and MTP, with restrictions.",
            fix="Remove --async-scheduling. Where it is the default, pass --no-async-scheduling.",
            evidence=[scheduling, draft],
            patch=edits.remove(editable(scheduling)),
        )
