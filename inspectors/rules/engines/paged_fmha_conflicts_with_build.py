"""Paged context FMHA is asked for, together with something that it cannot do.

It does not read an INT8 KV cache, does not work with StreamingLLM, and reads an FP8 KV cache only when the weights are
FP8, W4A8 or NVFP4. Up to 0.14 the build stops. Later releases switch it off, and with it KV cache reuse and chunked
context.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    INFO,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    rule,
)
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.engines import EngineKey
from inspectors.facts.versions import Span

PAGED_FMHA_DROPPED = Message(
    Wording(
        "Paged Context FMHA is disabled because ",
        pattern="because .{0,60}?(?:(?P<int8>int8)|(?P<streaming>StreamingLLM)|(?P<fp8>FP8 context|fp8 quant))",
    ),
    runtime="tensorrt-llm",
    fails=False,
)
PAGED_FMHA_REFUSED = Message(
    Wording(
        "Paged Context FMHA doesn't work with int8 kv cache", pattern="(?:Error|Assertion failed): .*(?P<int8>int8)"
    ),
    Wording("Cannot support StreamingLLM now", pattern="(?P<streaming>StreamingLLM)"),
    Wording(
        "Context FMHA only works with fp8 quantization workflow", pattern="(?:Error|Assertion failed): .*(?P<fp8>fp8)"
    ),
    runtime="tensorrt-llm",
)
PAGED_FMHA_HAS_CONFLICTS = {"tensorrt-llm": Span()}
REFUSES_PAGED_FMHA_CONFLICTS = {"tensorrt-llm": Span(before="0.15")}

_BUILD = "\ntrtllm-build --checkpoint_dir c --use_paged_context_fmha enable"
_INT8 = "python convert_checkpoint.py --model_dir m --int8_kv_cache"
_QUANTISE = "python quantize.py --model_dir m --kv_cache_dtype fp8 --qformat "
_CONFLICTS = {
    "int8": ("an INT8 KV cache", "convert without the INT8 KV cache, or use FP8 weights with an FP8 KV cache"),
    "streaming": ("StreamingLLM", "leave out --streamingllm"),
    "fp8": (
        "an FP8 KV cache without FP8 context FMHA",
        "quantise the weights with --qformat fp8 and build with --use_fp8_context_fmha enable, or leave the KV cache "
        "unquantised",
    ),
}


def _conflict(subject: Subject) -> str | None:
    facts, cache = subject.facts, subject.facts.text(Key.KV_DTYPE)
    if facts.flag(EngineKey.STREAMING_LLM):
        return "streaming"
    weights = (facts.text(Key.QUANTIZATION) or "fp8").lower()
    return cache if cache == "int8" or (cache == "fp8" and not re.search("fp8|w4a8|fp4", weights)) else None


@rule(
    Scope.ENGINE,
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
    facts, refused = subject.facts, subject.symptoms(PAGED_FMHA_REFUSED)
    seen = refused or subject.symptoms(PAGED_FMHA_DROPPED)
    asked = facts.get(Key.PAGED_FMHA, Standing.REQUESTED)
    is_asked = bool(asked and asked.value and subject.has(PAGED_FMHA_HAS_CONFLICTS))
    was_kept = any(fact.value and fact.standing is Standing.BUILT and fact.name for fact in facts.all(Key.PAGED_FMHA))
    told = next((name for symptom in seen for name in _CONFLICTS if name in symptom.details), None)
    # Of several builds, the flags of one say nothing about another.
    is_foreseen = is_asked and not was_kept and len(facts.all(Key.BUILD_COMMAND)) <= 1
    if not (conflict := told or (_conflict(subject) if is_foreseen else None)):
        return
    stops = bool(refused) or (not seen and subject.has(REFUSES_PAGED_FMHA_CONFLICTS))
    what, keep = _CONFLICTS[conflict]
    yield Problem(
        severity=ERROR if stops else WARNING if is_asked else INFO,
        certainty=CERTAIN if seen else LIKELY,
        title=f"Paged context FMHA does not work with {what}",
        explanation="The build stops on it."
        if stops
        else "The builder switches it off (older releases stop), so there is no KV cache reuse or chunked context.",
        fix=f"Build with --use_paged_context_fmha disable, and do without reuse. To keep it, {keep}.",
        evidence=[*seen, asked, facts.stated(EngineKey.STREAMING_LLM if conflict == "streaming" else Key.KV_DTYPE)],
        patch=edits.change(asked, "disable") if asked and asked.evidence.text.endswith("enable") else None,
    )
