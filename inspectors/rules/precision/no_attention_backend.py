"""No attention backend, or not the chosen one, takes this combination of GPU, model and settings.

vLLM lists each backend with its reasons. The finding names the reason that the user can act on, and the setting
behind it.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_generation import describe_gpu
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionKey

NO_ATTENTION_BACKEND = Message(
    Wording("No valid attention backend found for ", then=r"\w+ with (?P<asked>.{0,700}?)\. Reasons: (?P<reasons>.*)"),
    Wording(
        "Selected backend ",
        then=r"(?:\w+\.)?(?P<kernel>\w+) is not valid for this configuration\. Reason: (?P<reasons>.*)",
    ),
    runtime="vllm",
)

_SETTINGS = {"kv_cache_dtype": Key.KV_DTYPE, "block_size": Key.BLOCK_SIZE, "dtype": Key.DTYPE}
_NONE = "ValueError: No valid attention backend found for cuda with "


@rule(
    confirmed_by=[NO_ATTENTION_BACKEND],
    examples=[
        Example(
            _NONE + "head_size: 128, block_size: 8. Reasons: {FLASH_ATTN: [block_size not supported]}.",
            expect="No attention backend supports this block size on this GPU",
        ),
        Example(
            _NONE + "Config(use_sparse=True). Reasons: {FLASHMLA_SPARSE: [compute capability not supported]}.",
            expect="The model's sparse attention has no backend for this GPU",
        ),
        Example(
            "ValueError: Selected backend AttentionBackendEnum.FLASH_ATTN is not valid for this configuration. Reason: "
            "['kv_cache_dtype not supported']",
            expect="The chosen attention backend, FLASH_ATTN",
        ),
        Example(
            _NONE + "head_size: 100. Reasons: {FLASH_ATTN: [head_size not supported]}.",
            expect="supports this model on this GPU",
        ),
        Example("vllm serve a/b --block-size 32", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/40851"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not subject.confirmed:
        return
    details, gpu = subject.confirmed[0].details, describe_gpu(subject)
    # The backend with the fewest reasons against it is the nearest to working.
    reason_lists = re.findall(r"\[([^\]]*)\]", details.get("reasons", ""))
    reasons = min(reason_lists, key=lambda each: each.count(","), default="").replace("'", "")
    key = next((key for name, key in _SETTINGS.items() if re.search(rf"\b{name} not supported", reasons)), None)
    written = subject.facts.get(key or PrecisionKey.ATTENTION_KERNEL, Standing.CONFIGURED)
    explanation = f"The reason given: {reasons}." if reasons else "The error lists each one's reasons."
    if kernel := subject.field("kernel"):
        title = f"The chosen attention backend, {kernel}, does not take this configuration on {gpu}"
        fix = f"Leave {subject.spell(PrecisionKey.ATTENTION_KERNEL)} unset, so that a valid one is chosen."
        if key:
            fix += f" Or leave {subject.spell(key)} at its default."
    elif re.search(r"use_sparse\W+True", details.get("asked", "")) and not (key and written):
        title = f"The model's sparse attention has no backend for {gpu}"
        explanation = "Sparse MLA kernels (DeepSeek V3.2, GLM-5) need Hopper or data-centre Blackwell."
        fix = "Serve it on an H100, H200 or B200, or try a newer release for this GPU. No setting helps."
    elif key:
        title = f"No attention backend supports this {key.label.lower().replace('kv', 'KV')} on {gpu}"
        fix = f"Remove {subject.spell(key)}, so that it takes its default."
    else:
        title = f"No attention backend supports this model on {gpu}"
        fix = "Upgrade to a release with a kernel for this model and GPU, or use a newer GPU."
    yield error(title=title, explanation=explanation, fix=fix, evidence=[subject.facts.get(Key.GPU_NAME), written])
