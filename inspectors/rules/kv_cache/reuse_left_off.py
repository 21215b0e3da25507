"""KV cache reuse is left at its old default of off, on an engine that supports it.

This is advice, and is not given where `enable_kv_cache_reuse` is set to false on purpose.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import is_off, is_on
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Subject, info, rule
from inspectors.facts.keys import Key


@rule(
    runtimes=["tensorrt-llm"],
    examples=[
        Example(built() + served(), expect="The engine can reuse KV cache blocks, but enable_kv_cache_reuse is off"),
        Example(built() + served(enable_kv_cache_reuse="false"), expect=None),
        Example(built("0.19.0") + served(), expect=None),
        Example(engine(paged_fmha=False) + served(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    if not backend.unset("enable_kv_cache_reuse") or is_on(backend.built("gather_context_logits")):
        return
    evidence = [is_off(backend.fact(Key.KV_REUSE)), backend.on(Key.PAGED_FMHA), backend.architecture("forcausallm")]
    if all(evidence):
        yield info(
            title="The engine can reuse KV cache blocks, but enable_kv_cache_reuse is off",
            explanation="A prefix that requests share, such as a system prompt or a chat's history, is computed again "
            "each time.",
            fix='Set enable_kv_cache_reuse to "true". No rebuild is needed.',
            evidence=evidence,
            certainty=LIKELY,
        )
