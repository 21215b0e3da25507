"""Speculative decoding is combined with pipeline parallelism, in a release that refuses the two.

SGLang before 0.5.11 refuses mixed chunks with pipeline stages too, in the same words. The newest releases allow these
pairs, so the launch alone shows the fault only when the inputs give the version.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.context.speculation import speculation
from inspectors.diagnosis.examples.features import sglang, vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span
from inspectors.runtimes.vllm.defaults import is_v1

VLLM_REFUSED = Message(
    "Speculative decoding is currently incompatible with pipeline",
    "EAGLE3 with pipeline parallel is not supported",
    runtime="vllm",
)
SGLANG_REFUSED = Message("Pipeline parallelism is not compatible with overlap schedule, spec", runtime="sglang")
REFUSES_THE_PAIR = {"vllm": Span(before="0.10"), "sglang": Span("0.4.7", "0.5.20")}
REFUSES_MIXED_CHUNKS = {"sglang": Span(before="0.5.11")}


@rule(
    runtimes=["vllm", "sglang"],
    confirmed_by=[VLLM_REFUSED, SGLANG_REFUSED],
    examples=[
        Example(
            vllm("-pp 2 --speculative-model org/draft --num-speculative-tokens 3", "0.7.3"),
            expect="Speculative decoding is combined with pipeline parallelism",
        ),
        Example(
            "NotImplementedError: Speculative decoding is currently incompatible with pipeline parallelism",
            expect="Speculative decoding is combined with pipeline parallelism",
        ),
        Example(
            sglang("--pp-size 2 --speculative-algorithm EAGLE"),
            expect="Pipeline parallelism is combined with speculative decoding or mixed chunks",
        ),
        Example(
            sglang("--pp-size 2 --enable-mixed-chunk"),
            expect="Pipeline parallelism is combined with speculative decoding or mixed chunks",
        ),
        Example(
            "AssertionError: Pipeline parallelism is not compatible with overlap schedule, speculative decoding, mixed "
            "chunked prefill.",
            expect="Pipeline parallelism is combined with speculative decoding or mixed chunks",
        ),
        Example(sglang("--pp-size 2 --enable-mixed-chunk", "0.5.11"), expect=None),
        Example(sglang("--tp-size 2 --speculative-algorithm EAGLE"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not subject.confirmed and not subject.has(REFUSES_THE_PAIR):
        return
    setup = Setup.of(subject)
    stages, feature = setup.several(Key.PP), speculation(setup)
    if subject.runs("sglang"):
        if not feature and subject.has(REFUSES_MIXED_CHUNKS):
            feature = setup.given("enable_mixed_chunk")
        if subject.confirmed or (stages and feature):
            yield error(
                certainty=LIKELY,
                title="Pipeline parallelism is combined with speculative decoding or mixed chunks, which this release "
                "refuses",
                explanation="SGLang's pipeline scheduler runs plain prefill and decode batches only.",
                fix="Use --tp-size in place of --pp-size, or remove --speculative-algorithm and --enable-mixed-chunk.",
                evidence=[stages, feature],
            )
    elif subject.confirmed or (stages and feature and not is_v1(setup.facts)):
        yield error(
            certainty=LIKELY,
            title="Speculative decoding is combined with pipeline parallelism, which this release does not support",
            explanation="The draft needs the target's hidden states and sampler on one stage.",
            fix="Use --tensor-parallel-size in place of --pipeline-parallel-size, or turn speculative decoding off.",
            evidence=[stages, feature],
        )
