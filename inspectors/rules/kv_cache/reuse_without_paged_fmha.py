"""KV cache reuse is on, and the engine was built without paged context FMHA.

Reuse lets a prompt's attention read blocks that an earlier request left in the cache, which only the paged context
FMHA kernels can do. TensorRT-LLM stops with an assertion up to 0.12, and turns reuse off with a warning from 0.17.
Between those it does one or the other.

Editing the engine's config.json silences the check and leaves the engine as it is.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.kv_features import STOPS_WITHOUT_PAGED_FMHA
from inspectors.diagnosis.examples.common import engine, pbtxt, trt_log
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
    rule,
)
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

REUSE_DISABLED = Message(
    "KV cache reuse disabled because model was not built with paged", runtime="tensorrt-llm", fails=False
)
REUSE_REFUSED = Message("When KV cache block reuse is set, model has to be built with paged", runtime="tensorrt-llm")
REUSE_NEEDS_PAGED_FMHA = {"tensorrt-llm": Span()}
WARNS_WITHOUT_PAGED_FMHA = {"tensorrt-llm": Span("0.17")}
BUILD_LACKS_PAGED_FMHA_FLAG = {"tensorrt-llm": Span(before="0.8")}

_REFUSED = "Assertion failed: When KV cache block reuse is set, model has to be built with paged context FMHA support"


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            engine("0.9.0", paged_fmha=False) + pbtxt(enable_kv_cache_reuse=True),
            expect='Set enable_kv_cache_reuse to "false"',
        ),
        Example(
            engine("0.18.0", paged_fmha=False) + pbtxt(enable_kv_cache_reuse=True),
            expect="To get reuse, rebuild the engine with --use_paged_context_fmha enable",
        ),
        Example(
            engine("0.9.0", paged_fmha=False)
            + "fill_template.py -i tensorrt_llm/config.pbtxt a:1,enable_kv_cache_reuse:True",
            expect='Set enable_kv_cache_reuse to "false"',
        ),
        Example(trt_log(_REFUSED, level="ERROR"), expect='Set enable_block_reuse to "false"'),
        Example(engine() + pbtxt(enable_kv_cache_reuse=True), expect=None),
        Example(
            engine("0.9.0", paged_fmha=False) + pbtxt(enable_kv_cache_reuse="${enable_kv_cache_reuse}"), expect=None
        ),
        Example(pbtxt(enable_kv_cache_reuse=True), expect=None),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/271"],
)
def check(subject: Subject) -> Iterator[Problem]:
    reuse, fmha = subject.facts.get(Key.KV_REUSE), subject.facts.get(Key.PAGED_FMHA)
    refused, disabled = subject.symptoms(REUSE_REFUSED), subject.symptoms(REUSE_DISABLED)
    predicted = subject.has(REUSE_NEEDS_PAGED_FMHA) and reuse and reuse.value and fmha and fmha.value is False
    if not (refused or disabled or predicted):
        return

    setting, flag = subject.spell(Key.KV_REUSE), subject.spell(Key.PAGED_FMHA)
    off = f'Set {setting} to "false": in-flight batching does not need reuse, and no rebuild is needed.'
    rebuild = f"rebuild the engine with {flag} enable"
    lacks_flag = subject.has(BUILD_LACKS_PAGED_FMHA_FLAG)
    if lacks_flag is not False:
        rebuild += (
            f" on {subject.ends_in(BUILD_LACKS_PAGED_FMHA_FLAG)} or later; before that, most build scripts "
            "lack the flag"
        )
    severity, certainty = ERROR, CERTAIN if refused or (fmha and fmha.standing is Standing.BUILT) else LIKELY
    fix = f"{off} To keep reuse, {rebuild}."
    if refused:
        effect = f"{subject.runtime} refused to load the model. It is not a memory problem."
    elif disabled or subject.has(WARNS_WITHOUT_PAGED_FMHA):
        severity = WARNING if reuse is None or reuse.standing.stated else INFO
        effect = f"{subject.runtime} starts with reuse turned off, so every prompt is computed in full."
        fix = f'To get reuse, {rebuild}. Otherwise set {setting} to "false", which is how it runs now.'
    elif subject.has(STOPS_WITHOUT_PAGED_FMHA):
        effect = f"{subject.runtime} will refuse to load the model."
    else:
        certainty = LIKELY
        effect = f"{subject.runtime} will either refuse to load the model or turn reuse off."
    editable = severity is ERROR and reuse and reuse.value and reuse.standing is Standing.CONFIGURED
    yield Problem(
        severity=severity,
        certainty=certainty,
        title="KV cache reuse is on, but the engine was built without paged context FMHA",
        explanation=f"Reused blocks can be read only by the paged context FMHA kernels. {effect}",
        fix=fix,
        evidence=[*refused, *disabled, reuse, fmha],
        patch=edits.change(reuse, False) if editable else None,
    )
