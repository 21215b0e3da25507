"""The target model of speculative decoding runs with KV cache reuse off.

From TensorRT-LLM 0.12, an engine that is built for external draft tokens needs reuse.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.setup import Setup, among, editable, is_off
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

REFUSED = Message("KV cache block reuse must be enabled for speculative decoding target model", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    versions=Span("0.12"),
    examples=[
        Example(
            built(speculative_decoding_mode=2) + served(enable_kv_cache_reuse="false"),
            expect="The target model of speculative decoding runs with KV cache reuse off",
        ),
        Example(built(speculative_decoding_mode=2) + served(enable_kv_cache_reuse="true"), expect=None),
        Example(built(speculative_decoding_mode=1) + served(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    reuse_off = is_off(setup.fact(Key.KV_REUSE))
    is_target = among(setup.built("speculative_decoding_mode"), "2 draft_tokens_external")
    if subject.confirmed or (reuse_off and is_target):
        yield error(
            title="The target model of speculative decoding runs with KV cache reuse off",
            explanation="Each round of draft tokens is a new request that must find the earlier tokens in the cache.",
            fix='Set enable_kv_cache_reuse to "true" for the target model. Its engine needs --use_paged_context_fmha '
            "enable.",
            evidence=[reuse_off, is_target],
            certainty=LIKELY,
            patch=edits.change(editable(reuse_off), "true"),
        )
