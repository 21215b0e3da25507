"""No attention back end, or not the chosen one, takes this combination of GPU, model and settings.

vLLM lists each back end with its reasons. The finding names the reason that the user can act on, and the setting
behind it.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionKey, PrecisionSign

NO_ATTENTION_BACKEND = Message(
    Wording("No valid attention backend found for ", then=r"\w+ with (?P<asked>.{0,700}?)\. Reasons: (?P<reasons>.*)"),
    Wording(
        "Selected backend ",
        then=r"(?:\w+\.)?(?P<kernel>\w+) is not valid for this configuration\. Reason: (?P<reasons>.*)",
    ),
    runtime="vllm",
    sign=PrecisionSign.NO_ATTENTION_BACKEND,
)

_SETTINGS = {"kv_cache_dtype": Key.KV_DTYPE, "block_size": Key.BLOCK_SIZE, "dtype": Key.DTYPE}
_NONE = "ValueError: No valid attention backend found for cuda with "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _NONE + "head_size: 128, block_size: 8. Reasons: {FLASH_ATTN: [block_size not supported]}.",
            expect="No attention back end supports this block size on this GPU",
        ),
        Example(
            _NONE + "Config(use_sparse=True). Reasons: {FLASHMLA_SPARSE: [compute capability not supported]}.",
            expect="The model's sparse attention has no back end for this GPU",
        ),
        Example(
            "ValueError: Selected backend AttentionBackendEnum.FLASH_ATTN is not valid for this configuration. Reason: "
            "['kv_cache_dtype not supported']",
            expect="The chosen attention back end, FLASH_ATTN",
        ),
        Example("vllm serve a/b --block-size 32", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/40851"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, PrecisionSign.NO_ATTENTION_BACKEND)):
        return
    subject, kernel, asked = found.subject, found.detail("kernel"), found.detail("asked")
    lists = re.findall(r"\[([^\]]*)\]", found.detail("reasons"))
    nearest = min(lists, key=lambda reasons: reasons.count(","), default="").replace("'", "")
    key = next((key for name, key in _SETTINGS.items() if re.search(rf"\b{name} not supported", nearest)), None)
    written = subject.facts.get(key or PrecisionKey.ATTENTION_KERNEL, Standing.CONFIGURED)
    why = f"The reason given: {nearest}." if nearest else "The error lists each one's reasons."
    if kernel:
        title = f"The chosen attention back end, {kernel}, does not take this configuration on {found.gpu}"
        fix = f"Leave {subject.spell(PrecisionKey.ATTENTION_KERNEL)} unset, so that a valid one is chosen."
        fix += f" Or leave {subject.spell(key)} at its default." if key else ""
    elif re.search(r"use_sparse\W+True", asked) and not (key and written):
        title = f"The model's sparse attention has no back end for {found.gpu}"
        why = "Sparse MLA kernels (DeepSeek V3.2, GLM-5) need Hopper or data-centre Blackwell."
        fix = "Serve it on an H100, H200 or B200, or try a newer release for this GPU. No setting helps."
    elif key:
        title = f"No attention back end supports this {key.label.lower().replace('kv', 'KV')} on {found.gpu}"
        fix = f"Remove {subject.spell(key)}, so that it takes its default."
    else:
        title = f"No attention back end supports this model on {found.gpu}"
        fix = "Upgrade to a release with a kernel for this model and GPU, or use a newer GPU."
    yield Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=title,
        explanation=why,
        fix=fix,
        evidence=[*found.evidence, written],
    )
