"""The KV pool cannot hold one sequence of the longest length.

vLLM, FastDeploy from 2.4 and early releases of TensorRT-LLM stop. Later ones of TensorRT-LLM start with a warning
and cut the longest sequence down to the pool, and SGLang starts too, so long prompts are refused. Where the pool is
an estimate and its hopeful end would hold the sequence, the calculator only warns, and a check of the
deployment stays silent. TensorRT-LLM's PyTorch back end prints the same warning for the small pool of its trial run,
which does not count.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import is_settled
from inspectors.diagnosis.context.memory.hardware import sized
from inspectors.diagnosis.examples.common import engine, pbtxt, pool_log, triton_log
from inspectors.diagnosis.examples.memory import gpus, sglang_log
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    LIKELY,
    POSSIBLE,
    WARNING,
    Example,
    Problem,
    Scope,
    Subject,
    rule,
)
from inspectors.diagnosis.symptoms.memory import NO_MEMORY_FOR_POOL, POOL_SHRANK_LIMITS, POOL_TOO_SMALL
from inspectors.facts.deployment import Outcome
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom
from inspectors.facts.versions import Span

STOPS_WHEN_POOL_TOO_SMALL = {"fastdeploy": Span("2.4"), "tensorrt-llm": Span(before="0.7"), "vllm": Span()}

_LAUNCH = "vllm serve meta-llama/Llama-3.1-8B-Instruct --port 8000"


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            engine(max_seq_len=32768) + pbtxt(max_tokens_in_paged_kv_cache=2560),
            expect="The KV cache holds 2,560 tokens, less than one sequence of 32,768",
        ),
        Example(
            engine(max_seq_len=32768) + pool_log(1.0, 264),
            expect="The KV cache holds 16,896 tokens, less than one sequence of 32,768",
        ),
        Example(
            triton_log("maxTokensInPagedKvCache must be large enough to process at least 1 sequence to completion"),
            expect="The KV cache cannot hold one sequence of the longest length",
        ),
        Example(
            triton_log("maxTokensInPagedKvCache (128) must be large enough to process at least 1 sequence"),
            expect="The KV cache holds 128 tokens, less than the longest sequence",
        ),
        Example(
            ("kv", "Llama-3.1-8B", "--runtime", "vllm", "--gpu", "L4"),
            expect="Lower --max-model-len to 26316 or less. To keep the length",
        ),
        Example(
            {"go.sh": _LAUNCH, "gpus.txt": gpus()}, expect="Lower --max-model-len to 8300 or less. To keep the length"
        ),
        Example(
            "ValueError: To serve at least one request with the model's max seq len (131072), (16.00 GiB KV cache is "
            "needed, which is larger than the available KV cache memory (4.70 GiB). Based on the available memory, the "
            "estimated maximum model length is 38496.",
            expect="The KV cache holds 38,496 tokens, less than one sequence of 131,072",
        ),
        Example(
            "ValueError: The model's max seq len (32768) is larger than the maximum number of tokens that can be "
            "stored in KV cache (7344).",
            expect="The KV cache holds 7,344 tokens, less than one sequence of 32,768",
        ),
        Example(
            sglang_log("KV pool holds 20480 tokens, fewer than --context-length 32768."),
            expect="The KV cache holds 20,480 tokens, less than one sequence of 32,768",
        ),
        Example(engine() + pool_log(1.0, 264), expect=None),
        Example(
            ("kv", "gpt-oss-20B", "--runtime", "vllm", "--runtime-version", "0.19.0", "--kv-memory", "4GiB"),
            expect=None,
        ),
        Example(
            engine(max_seq_len=32768) + pbtxt(max_tokens_in_paged_kv_cache=2560, max_attention_window_size=2560),
            expect=None,
        ),
        Example({"go.sh": _LAUNCH + " --max-model-len 16384", "gpus.txt": gpus(21000)}, expect=None),
        Example(
            {"go.sh": _LAUNCH, "gpus.txt": gpus(), "log.txt": "INFO:     Application startup complete."}, expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    stopped, (shrank, short_of) = subject.symptoms(POOL_TOO_SMALL), _cuts(subject)
    if subject.symptoms(NO_MEMORY_FOR_POOL) or _ends_in_trial(subject):
        return
    subject, kv, gpu = sized(subject)
    facts, cap = subject.facts, subject.facts.count(Key.MAX_KV_TOKENS)
    told = _figure([*stopped, *shrank], "holds") or (facts.count(Key.POOL_TOKENS) if short_of else None)
    length = _figure([*stopped, *shrank], "length") or short_of or (kv and kv.sequence_length)
    holds = told or (kv.longest_sequence if kv and kv.blocks is not None else kv.tokens if kv and kv.tokens else cap)
    holds = holds and min(holds, facts.count(Key.POOL_TOKENS) or holds) if stopped and not told else holds
    # A default length counts only where the runtime will not start with it.
    stops = bool(stopped or (not shrank and subject.has(STOPS_WHEN_POOL_TOO_SMALL)))
    too_small = holds and length and holds < length and (stops or shrank or short_of or facts.stated(Key.MAX_SEQ_LEN))
    # A server that printed its pool has passed the check, whatever is computed here.
    passed = (kv and kv.logged_blocks and facts.flag(Key.V1)) or (subject.deployment.kinds and is_settled(subject))
    if stops and not stopped and passed and not facts.stated(Key.FORCED_BLOCKS):
        return
    estimated = bool(kv and kv.estimated and not told)
    doubtful = bool(estimated and kv and kv.concurrency_range and kv.concurrency_range[1] >= 1 and not stopped)
    if not (stopped or shrank or (too_small and not (gpu and doubtful))):
        return

    from inspectors.diagnosis.context.memory.small_pool import Shortage, remedy  # only once there is something to say

    shortage = Shortage(kv, holds if too_small or told else None, length or None, estimated, stops)
    title, explanation, fix, evidence, edit = remedy(subject, shortage, [*stopped, *shrank])
    yield Problem(
        severity=ERROR if stops and not doubtful else WARNING,
        certainty=CERTAIN if stopped or shrank or (kv and kv.logged_blocks) else POSSIBLE if doubtful else LIKELY,
        title=title,
        explanation=explanation,
        fix=fix,
        evidence=[
            *stopped,
            *shrank,
            *facts.in_effect(Key.POOL_TOKENS, Key.POOL_BLOCKS, Key.KV_BUDGET)[:1],
            None if told or (kv and kv.logged_blocks) else gpu or facts.get(Key.GPU_NAME),
            *(facts.stated(key) for key in (Key.MAX_KV_TOKENS, Key.FRACTION, Key.MAX_SEQ_LEN)),
            *evidence,
        ],
        patch=edit,
    )


def _ends_in_trial(subject: Subject) -> bool:
    """The log shows a start that sizes its pool by a trial run, and stops before the result."""
    began = str(subject.facts.get(Key.BACKEND, Standing.OBSERVED)) == "pytorch"
    return began and Key.KV_BUDGET not in subject.facts and subject.deployment.outcome is not Outcome.STARTED


def _cuts(subject: Subject) -> tuple[list[Symptom], int | None]:
    """The lines that cut the longest sequence, and the length that the logged pool is short of.

    A cut from before the pool's memory is measured belongs to a trial pool. It still gives the length, which is all
    that is left when many ranks' trial lines have crowded out the real ones.
    """
    facts, cuts = subject.facts, subject.symptoms(POOL_SHRANK_LIMITS)
    if not (measured := facts.get(Key.KV_BUDGET, Standing.OBSERVED)):
        return cuts, None
    source, line = measured.evidence.source, measured.evidence.line or 0
    pool, length = facts.get(Key.POOL_TOKENS), _figure(cuts, "length") or 0
    is_short = pool and (pool.evidence.line or 0) > line and 0 < (facts.count(Key.POOL_TOKENS) or 0) < length
    real = [each for each in cuts if each.evidence.source != source or (each.evidence.line or 0) > line]
    return real, length if is_short else None


def _figure(symptoms: list[Symptom], name: str) -> int | None:
    return min((int(each.details[name][:15]) for each in symptoms if name in each.details), default=None)
