"""LoRA is on beside a speculative algorithm that this release of SGLang cannot combine with it.

A merged adapter needs no LoRA support, and works with any algorithm.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, outside
from inspectors.diagnosis.context.speculation import speculation
from inspectors.diagnosis.examples.features import sglang
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message("LoRA is only compatible with NGRAM", runtime="sglang")


@rule(
    runtimes=["sglang"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.5.6", before="0.5.19"),
    examples=[
        Example(
            sglang("--lora-paths a=/adapters/a --speculative-algorithm EAGLE", "0.5.6"),
            expect="LoRA does not work with this speculative algorithm in this release",
        ),
        Example(
            "ValueError: Currently LoRA is only compatible with NGRAM speculative decoding.",
            expect="LoRA does not work with this speculative algorithm in this release",
        ),
        Example(sglang("--lora-paths a=/adapters/a --speculative-algorithm NGRAM", "0.5.6"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    algorithm, lora = outside(speculation(setup), "ngram"), setup.given("enable_lora lora_paths")
    if subject.confirmed or (algorithm and lora):
        yield error(
            certainty=LIKELY,
            title="LoRA does not work with this speculative algorithm in this release",
            explanation="From 0.5.6, SGLang allows NGRAM alone beside adapters; 0.5.19 adds EAGLE.",
            fix="Remove --speculative-algorithm or set it to NGRAM, or merge the adapter into the model.",
            evidence=[algorithm, lora],
        )
