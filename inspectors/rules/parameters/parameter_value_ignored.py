"""The backend ignores a parameter's value, or a part of it.

Triton's TensorRT-LLM backend reads a number up to its first character that is no digit, and uses its default in place
of a word that it does not know. It starts in either case.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import MODES, POLICIES, Backend
from inspectors.diagnosis.context.setup import outside
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Subject, info, rule, warning
from inspectors.facts.versions import Span

# The rule parameter-misread covers the sizes that are facts.
SIZES = ("lora_cache_host_memory_bytes", "sink_token_length")
DIGITS_BEFORE_UNIT = re.compile(r"\d{1,18}(?=[,_eE]\d| ?[KMGkmg])")


@rule(
    runtimes=["tensorrt-llm"],
    examples=[
        Example(served(lora_cache_host_memory_bytes="4G"), expect="is 4G, and the backend ignores all after 4"),
        Example(served(batch_scheduler_policy="guaranteed_completion"), expect="is guaranteed_completion"),
        Example(served(decoding_mode="greedy"), expect="decoding_mode is greedy"),
        Example(built("0.12.0") + served(max_attention_window_size="1024,4096"), expect="is the list 1024,4096"),
        Example(built("0.13.0") + served(max_attention_window_size="1024,4096"), expect=None),
        Example(served(lora_cache_host_memory_bytes=4000000000, decoding_mode="top_k"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    if not backend.native:
        return
    for size in filter(None, map(backend.parameter, SIZES)):
        if digits := DIGITS_BEFORE_UNIT.match(size.text):
            yield warning(
                certainty=LIKELY,
                title=f"{size.name} is {size.text}, and the backend ignores all after {digits[0]}",
                explanation="It reads a number up to the first character that is no digit, and gives no error.",
                fix=f"Write {size.name} as plain digits, with no unit or separator.",
                evidence=[size],
            )
    policy = backend.parameter("batch_scheduler_policy")
    if policy and policy.text not in POLICIES.split():
        yield info(
            certainty=LIKELY,
            title=f"batch_scheduler_policy is {policy.text}, which the backend does not know",
            explanation="It takes guaranteed_no_evict and max_utilization, in lower case, and uses the first for "
            "anything else.",
            fix="Set batch_scheduler_policy to one of those two.",
            evidence=[policy, backend.native],
            patch=edits.change(policy, "guaranteed_no_evict"),
        )
    if mode := outside(backend.parameter("decoding_mode"), MODES):
        yield info(
            certainty=LIKELY,
            title=f"decoding_mode is {mode.text}, which the backend does not know",
            explanation="It falls back on top_k_top_p, or on beam_search when max_beam_width is above 1.",
            fix="Leave it empty, or set top_k, top_p, top_k_top_p, beam_search, medusa, eagle, redrafter or lookahead.",
            evidence=[mode, backend.native],
            patch=edits.remove(mode),
        )
    windows = backend.parameter("max_attention_window_size")
    if windows and "," in windows.text and subject.has({"tensorrt-llm": Span(before="0.13")}):
        yield warning(
            certainty=LIKELY,
            title=f"max_attention_window_size is the list {windows.text}, and this release reads only its first number",
            explanation="That window then applies to every layer, those with full attention included.",
            fix="Remove it, or upgrade to 0.13 or later, which takes a list.",
            evidence=[windows, backend.native],
        )
