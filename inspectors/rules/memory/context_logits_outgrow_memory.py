"""An engine keeps every prompt token's logits, and a full batch of them does not fit.

Context logits take the prompt's length × the vocabulary × 4 bytes for each request, and are allocated under load, from
what the KV cache leaves. The rule fires when a full batch at the longest input is more than the whole GPU, or than
80 GiB where the GPU is unknown.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import with_value
from inspectors.diagnosis.context.memory.hardware import gpu_bytes, gpu_memory
from inspectors.diagnosis.context.memory.logits import kept_logits
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.keys import Key
from inspectors.facts.units import GIB, format_bytes

_BUILD = "trtllm-build --checkpoint_dir ckpt --max_input_len 4096 --gather_context_logits --max_batch_size "


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            {"build.sh": _BUILD + "256", "config.json": model_config()},
            expect="Context logits for a batch of 256 can take 125 GiB of GPU memory",
        ),
        Example({"build.sh": _BUILD + "8", "config.json": model_config()}, expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/3636"],
)
def check(subject: Subject) -> Iterator[Problem]:
    logits, batch, gpu = kept_logits(subject), subject.facts.count(Key.MAX_BATCH_SIZE), gpu_memory(subject)
    if not (logits and batch):
        return
    if logits.each * batch > (gpu_bytes(subject) or 80 * GIB):
        yield warning(
            certainty=POSSIBLE,
            title=f"Context logits for a batch of {batch:,} can take {format_bytes(logits.each * batch)} of GPU memory",
            explanation=f"{logits.sentence} They must fit in what the KV cache leaves, so the GPU may run out of "
            "memory under load.",
            fix=f"Lower {with_value(subject, Key.MAX_BATCH_SIZE)} or {with_value(subject, Key.FRACTION)}. If no client "
            "needs "
            "them, rebuild without --gather_context_logits and --gather_all_token_logits.",
            evidence=[logits.setting, subject.facts.stated(Key.MAX_BATCH_SIZE), gpu],
        )
