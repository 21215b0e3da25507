"""The draft model's tensor parallel size is neither 1 nor the target's, or this release allows only one of those.

The launch alone shows the fault only for a size that no release of vLLM takes.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.setup import Setup, above, editable, whole
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key

REFUSED = Message(
    "cannot be other value than 1",
    "'draft_tensor_parallel_size' and 'tensor_parallel_size' must be the same",
    "EAGLE does not support TP > 1",
    runtime="vllm",
)


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    examples=[
        Example(
            vllm("-tp 4 --speculative-config.method eagle --speculative-config.draft_tensor_parallel_size 2"),
            expect="The draft model's tensor parallel size is not one that this release allows",
        ),
        Example(
            "ValueError: speculative_draft_tensor_parallel_size=2 cannot be other value than 1",
            expect="The draft model's tensor parallel size is not one that this release allows",
        ),
        Example(
            vllm("-tp 4 --speculative-config.method eagle --speculative-config.draft_tensor_parallel_size 1"),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    size = setup.given("speculative_config.draft_tensor_parallel_size speculative_draft_tensor_parallel_size")
    target = setup.fact(Key.TP)
    draft = above(size, 1) if target and whole(size) != whole(target) else None
    if subject.confirmed or draft:
        yield error(
            certainty=LIKELY,
            title="The draft model's tensor parallel size is not one that this release allows",
            explanation="The size may be 1 or the target's. A whole draft model needs the target's from 0.15; before "
            "0.6.5, only 1 works.",
            fix="Set draft_tensor_parallel_size in --speculative-config to the value of --tensor-parallel-size, or to "
            "1 on an old release.",
            evidence=[draft, target],
            patch=edits.change(editable(draft), whole(target)),
        )
