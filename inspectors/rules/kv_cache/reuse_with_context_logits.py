"""KV cache reuse is turned off, because the engine returns context logits.

The server starts, and says so once in a warning.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import (
    Setup,
    is_on,
)
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, rule, warning
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

OVERRIDDEN = Message(
    "KV cache reuse disabled because model was built to return context logits", runtime="tensorrt-llm", fails=False
)


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[OVERRIDDEN],
    versions=Span("0.19"),
    examples=[
        Example(
            built("0.19.0", gather_context_logits=True) + served(enable_kv_cache_reuse="true"),
            expect="KV cache reuse is turned off",
        ),
        Example(built("0.19.0", gather_context_logits=False) + served(enable_kv_cache_reuse="true"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    reuse, logits = setup.on(Key.KV_REUSE), is_on(setup.built("gather_context_logits"))
    if subject.confirmed or (reuse and logits):
        yield warning(
            title="KV cache reuse is turned off, because the engine was built with gather_context_logits",
            explanation="Reused tokens have no logits to return, so every prompt is computed in full.",
            fix="To get reuse, rebuild without --gather_context_logits and --gather_all_token_logits.",
            evidence=[reuse, logits],
            certainty=LIKELY,
        )
