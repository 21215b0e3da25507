"""Multi-step scheduling is on beside a feature that needs the scheduler after each token.

`--num-scheduler-steps` belongs to vLLM's V0 engine.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.setup import Setup, above, editable
from inspectors.diagnosis.context.speculation import speculation
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule

SPECULATION_REFUSED = Message("Speculative decoding is not supported with multi-step", runtime="vllm")
FEATURE_REFUSED = Message(
    "ogits processors are not supported in multi-step",
    "Logits Processors are not supported in multi-step",
    "Multi-Step Chunked-Prefill is not supported for pipeline",
    runtime="vllm",
)

_DRAFT = "--speculative-model org/draft --num-speculative-tokens 3"


@rule(
    runtimes=["vllm"],
    confirmed_by=[SPECULATION_REFUSED, FEATURE_REFUSED],
    examples=[
        Example(
            vllm("--num-scheduler-steps 8 " + _DRAFT, "0.6.6"),
            expect="Speculative decoding is combined with multi-step scheduling",
        ),
        Example(
            "ValueError: Speculative decoding is not supported with multi-step (--num-scheduler-steps > 1)",
            expect="Speculative decoding is combined with multi-step scheduling",
        ),
        Example(
            "AssertionError: Logits Processors are not supported in multi-step decoding",
            expect="Multi-step scheduling does not support guided decoding, logits processors",
        ),
        Example(vllm("--num-scheduler-steps 1 " + _DRAFT, "0.6.6"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    steps, draft = above(setup.given("num_scheduler_steps"), 1), speculation(setup)
    if subject.symptoms(FEATURE_REFUSED):
        yield error(
            title="Multi-step scheduling does not support guided decoding, logits processors, or chunked prefill with "
            "pipeline stages",
            explanation="Multi-step scheduling samples several tokens without returning to the scheduler. Tool calls "
            "use guided decoding too.",
            fix="Remove --num-scheduler-steps.",
            evidence=[steps],
            patch=edits.remove(editable(steps)),
        )
    elif subject.confirmed or (steps and draft):
        yield error(
            certainty=LIKELY,
            title="Speculative decoding is combined with multi-step scheduling",
            explanation="Both decide several tokens in one step, and vLLM refuses to start with the two.",
            fix="Remove --num-scheduler-steps.",
            evidence=[steps, draft],
            patch=edits.remove(editable(steps)),
        )
