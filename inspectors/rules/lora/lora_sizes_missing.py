"""LoRA is on with neither an adapter nor the sizes of those to come.

SGLang sizes its LoRA buffers at the start, from the adapters of the launch or else from two flags.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import sglang
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message("you need to specify both --max-lora-rank and --lora-target-modules", runtime="sglang")


@rule(
    runtimes=["sglang"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.4.10"),
    examples=[
        Example(
            sglang("--enable-lora"),
            expect="LoRA is enabled with no adapters, and without --max-lora-rank and --lora-target-modules",
        ),
        Example(
            "AssertionError: When no initial --lora-paths is provided, you need to specify both --max-lora-rank and "
            "--lora-target-modules for LoRA initialization.",
            expect="LoRA is enabled with no adapters, and without --max-lora-rank and --lora-target-modules",
        ),
        Example(sglang("--enable-lora --max-lora-rank 64 --lora-target-modules all"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    lora, no_adapters = setup.given("enable_lora"), setup.lacks("lora_paths lora_path")
    no_sizes = setup.lacks("max_lora_rank") or setup.lacks("lora_target_modules")
    if subject.confirmed or (lora and no_adapters and no_sizes):
        yield error(
            certainty=LIKELY,
            title="LoRA is enabled with no adapters, and without --max-lora-rank and --lora-target-modules",
            explanation="With no adapter to measure, SGLang needs both to size its buffers, and refuses to start.",
            fix="Add --max-lora-rank with the largest rank to come, and --lora-target-modules all. Or give "
            "--lora-paths.",
            evidence=[lora, no_adapters],
        )
