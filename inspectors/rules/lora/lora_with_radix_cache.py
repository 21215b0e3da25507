"""LoRA adapters are loaded with the radix cache on, in a release of SGLang that refuses the two.

The radix cache is on by default. Later releases keep each adapter's cached prefixes apart.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import sglang
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message("compatibility of lora and {:text}radix attention is in progress", runtime="sglang")


@rule(
    runtimes=["sglang"],
    confirmed_by=[REFUSED],
    versions=Span(before="0.5"),
    examples=[
        Example(
            sglang("--lora-paths a=/adapters/a", "0.4.6"), expect="LoRA adapters are loaded with the radix cache on"
        ),
        Example(
            "AssertionError: compatibility of lora and radix attention is in progress",
            expect="LoRA adapters are loaded with the radix cache on",
        ),
        Example(sglang("--lora-paths a=/adapters/a --disable-radix-cache", "0.4.6"), expect=None),
        Example(sglang("--lora-paths a=/adapters/a"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    adapters, launch = setup.given("lora_paths"), setup.lacks("disable_radix_cache")
    if subject.confirmed or (adapters and launch):
        yield error(
            certainty=LIKELY,
            title="LoRA adapters are loaded with the radix cache on, which this release does not support",
            explanation="Cached prefixes are not yet kept apart by adapter.",
            fix="Add --disable-radix-cache, which costs prefix reuse, or upgrade to SGLang 0.5.1 or later.",
            evidence=[adapters, launch],
        )
