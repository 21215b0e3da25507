"""`kv_cache_onboard_blocks` is off for an engine with paged context FMHA.

Onboarding copies offloaded blocks back to the GPU before they are reused.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import is_off
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

REFUSED = Message("KV cache blocks need to be onboarded", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    versions=Span("0.10", "1.2"),
    examples=[
        Example(
            built() + served(kv_cache_onboard_blocks="false"),
            expect="kv_cache_onboard_blocks is false on an engine with paged context FMHA",
        ),
        Example(engine(paged_fmha=False) + served(kv_cache_onboard_blocks="false"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    off, paged_fmha = is_off(backend.parameter("kv_cache_onboard_blocks")), backend.on(Key.PAGED_FMHA)
    if subject.confirmed or (off and paged_fmha):
        yield error(
            title="kv_cache_onboard_blocks is false on an engine with paged context FMHA",
            explanation="Those kernels read blocks only from GPU memory, so offloaded blocks must be brought back "
            "first.",
            fix='Set kv_cache_onboard_blocks to "true", or remove it.',
            evidence=[off, paged_fmha],
            certainty=LIKELY,
            patch=edits.change(off, "true"),
        )
