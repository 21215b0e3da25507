"""Paged context FMHA is asked for, together with something that it cannot do.

It does not read an INT8 KV cache, does not work with StreamingLLM, and reads an FP8 KV cache only when the weights are
FP8, W4A8 or NVFP4. Up to 0.14 the build stops. Later releases switch it off, and with it KV cache reuse and chunked
context.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.rule import ERROR, INFO, LIKELY, WARNING, Example, Message, Problem, Subject, Wording, rule
from inspectors.facts.fact import Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.engines import EngineKey
from inspectors.facts.versions import Span

PAGED_FMHA_DROPPED = Message(
    Wording(
        "Paged Context FMHA is disabled because ",
        then=".{0,60}?(?P<conflict>int8|StreamingLLM|FP8(?= context)|fp8(?= quant))",
    ),
    runtime="tensorrt-llm",
    fails=False,
)
PAGED_FMHA_REFUSED = Message(
    Wording(
        "Paged Context FMHA doesn't work with int8 kv cache", pattern="(?:Error|Assertion failed): .*(?P<conflict>int8)"
    ),
    Wording("Cannot support StreamingLLM now", pattern="(?P<conflict>StreamingLLM)"),
    Wording(
        "Context FMHA only works with fp8 quantization workflow",
        pattern="(?:Error|Assertion failed): .*(?P<conflict>fp8)",
    ),
    runtime="tensorrt-llm",
)
REFUSES_PAGED_FMHA_CONFLICTS = {"tensorrt-llm": Span(before="0.15")}

_BUILD = "\ntrtllm-build --checkpoint_dir c --use_paged_context_fmha enable"
_INT8 = "python convert_checkpoint.py --model_dir m --int8_kv_cache"
_QUANTISE = "python quantize.py --model_dir m --kv_cache_dtype fp8 --qformat "


def _predicted_conflict(facts: Facts) -> str | None:
    """In the words of the messages' `conflict` field."""
    was_kept = any(fact.value and fact.standing is Standing.BUILT and fact.name for fact in facts.all(Key.PAGED_FMHA))
    # Of several builds, the flags of one say nothing about another.
    if was_kept or len(facts.all(Key.BUILD_COMMAND)) > 1:
        return None
    if facts.flag(EngineKey.STREAMING_LLM):
        return "StreamingLLM"
    cache, weights = facts.text(Key.KV_DTYPE), (facts.text(Key.QUANTIZATION) or "fp8").lower()
    return cache if cache == "int8" or (cache == "fp8" and not re.search("fp8|w4a8|fp4", weights)) else None


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[PAGED_FMHA_REFUSED, PAGED_FMHA_DROPPED],
    examples=[
        Example(
            "pip install tensorrt_llm==0.12.0\n" + _INT8 + _BUILD,
            expect="Paged context FMHA does not work with an INT8 KV cache",
        ),
        Example(
            _QUANTISE + "int4_awq" + _BUILD, expect="Paged context FMHA does not work with an FP8 KV cache without FP8"
        ),
        Example(_BUILD + " --streamingllm enable", expect="Paged context FMHA does not work with StreamingLLM"),
        Example(
            "AssertionError: Paged Context FMHA doesn't work with int8 kv cache currently.",
            expect="Paged context FMHA does not work with an INT8 KV cache",
        ),
        Example(
            "[TRT-LLM] [W] Paged Context FMHA is disabled because it doesn't work with int8 kv cache currently.",
            expect="Paged context FMHA does not work with an INT8 KV cache",
        ),
        Example(_QUANTISE + "fp8" + _BUILD, expect=None),
        Example(_INT8 + "\ntrtllm-build --checkpoint_dir c", expect=None),
        Example(_BUILD + "\ntrtllm-build --checkpoint_dir d --streamingllm enable", expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/2166"],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, asked = subject.facts, subject.facts.get(Key.PAGED_FMHA, Standing.REQUESTED)
    is_asked = bool(asked and asked.value)
    conflict = subject.field("conflict") or (_predicted_conflict(facts) if is_asked else None)
    if not conflict:
        return
    if conflict == "StreamingLLM":
        feature, change = "StreamingLLM", "leave out --streamingllm"
    elif conflict == "int8":
        feature = "an INT8 KV cache"
        change = "convert without the INT8 KV cache, or use FP8 weights with an FP8 KV cache"
    else:
        feature = "an FP8 KV cache without FP8 context FMHA"
        change = (
            "quantise the weights with --qformat fp8 and build with --use_fp8_context_fmha enable, or leave the KV "
            "cache unquantised"
        )
    if subject.symptoms(PAGED_FMHA_REFUSED) or (not subject.confirmed and subject.has(REFUSES_PAGED_FMHA_CONFLICTS)):
        severity, explanation = ERROR, "The build stops on it."
    else:
        severity = WARNING if is_asked else INFO
        explanation = (
            "The builder switches it off (older releases stop), so there is no KV cache reuse or chunked context."
        )
    yield Problem(
        severity=severity,
        certainty=LIKELY,
        title=f"Paged context FMHA does not work with {feature}",
        explanation=explanation,
        fix=f"Build with --use_paged_context_fmha disable, and do without reuse. To keep it, {change}.",
        evidence=[asked, facts.stated(EngineKey.STREAMING_LLM if conflict == "StreamingLLM" else Key.KV_DTYPE)],
        patch=edits.change(asked, "disable") if asked and asked.evidence.text.endswith("enable") else None,
    )
