"""Prefix caching is on for a model with a sliding window, in vLLM's V0 engine.

V0 is the default before 0.8. Up to 0.10 it also runs on old GPUs, and where `VLLM_USE_V1=0` is set.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.setup import Setup, editable
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span
from inspectors.runtimes.vllm.defaults import is_v1

REFUSED = Message(
    "Prefix caching is not supported with sliding window",
    "Prefix caching is currently not supported with sliding",
    runtime="vllm",
)


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    versions=Span(before="0.11"),
    examples=[
        Example(
            model_config(sliding_window=4096) + vllm("--enable-prefix-caching", "0.6.3", "./model"),
            expect="Prefix caching is on for a model with a sliding window",
        ),
        Example(
            "NotImplementedError: Prefix caching is not supported with sliding window.",
            expect="Prefix caching is on for a model with a sliding window",
        ),
        Example(model_config(sliding_window=4096) + vllm("--enable-prefix-caching", "0.8.5", "./model"), expect=None),
        Example(model_config(sliding_window=4096) + "vllm serve ./model --enable-prefix-caching", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    caching = None if is_v1(setup.facts) else setup.given("enable_prefix_caching")
    window = None if setup.given("disable_sliding_window") else setup.fact(Key.SLIDING_WINDOW)
    if subject.confirmed or (caching and window):
        yield error(
            certainty=LIKELY,
            title="Prefix caching is on for a model with a sliding window, which the V0 engine does not support",
            explanation="V0 drops blocks that leave the window, so it cannot keep them for later prompts.",
            fix="Remove --enable-prefix-caching. Or add --disable-sliding-window, which caps the context at the "
            "window; or use the V1 engine (vLLM 0.8 or later), which supports both.",
            evidence=[caching, window],
            patch=edits.remove(editable(caching)),
        )
