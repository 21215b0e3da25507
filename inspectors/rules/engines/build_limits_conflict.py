"""The limits of a build contradict each other.

The longest input must fit in the longest sequence, or in Edge-LLM's KV cache capacity. Edge-LLM's page pool must hold
a full batch. A TensorRT-LLM engine with packed input needs a token limit of at least one block.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.builds import BUILDER, pending_steps
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.rule import (
    LIKELY,
    POSSIBLE,
    WARNING,
    Example,
    Message,
    Problem,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.fact import Fact, Facts
from inspectors.facts.keys import Key
from inspectors.facts.settings import Setting
from inspectors.facts.symptom import detail
from inspectors.facts.topics.engines import BuildStep
from inspectors.facts.units import ceil_div

LIMITS_CONFLICT = Message(
    Wording(") cannot be greater than max_kv_cache_capacity", runtime="edge-llm"),
    Wording(" the minimum active pages (", runtime="edge-llm"),
    Wording("minImageTokens and maxImageTokens must be divisible by", runtime="edge-llm"),
    Wording("Condition min <= opt <= max violated", runtime="edge-llm"),
    Wording("Error: max_input_len should not be larger than max_seq_len", runtime="tensorrt-llm"),
    Wording("Padding removal requires max_num_tokens to be set", runtime="tensorrt-llm"),
)

_EDGE = "./llm_build --onnxDir o --engineDir e --maxBatchSize 2 --maxKVCacheCapacity 1024 "
EDGE_PAGE_TOKENS = 128


def _conflict(title: str, change: str, evidence: Fact | Setting | None = None) -> Problem:
    return error(
        certainty=LIKELY,
        title=title,
        explanation="An engine's limits are fixed when it is built, and are checked against each other then or when it "
        "loads.",
        fix=f"{change}, and rebuild the engine.",
        evidence=[evidence],
    )


def _edge_conflicts(facts: Facts) -> Iterator[Problem]:
    longest, capacity, batch = (facts.count(key) for key in (Key.MAX_INPUT_LEN, Key.MAX_SEQ_LEN, Key.MAX_BATCH_SIZE))
    if longest and capacity and longest > capacity and facts.stated(Key.MAX_INPUT_LEN):
        yield _conflict(
            f"The longest input, {longest:,} tokens, is above the KV cache capacity of {capacity:,}",
            f"Set --maxKVCacheCapacity to {longest:,} plus the longest output, or lower --maxInputLen",
            facts.stated(Key.MAX_INPUT_LEN),
        )
    pages = facts.stated(Key.FORCED_BLOCKS)
    needed = (batch or 0) * ceil_div(capacity or 0, EDGE_PAGE_TOKENS)
    if pages and isinstance(pages.value, int) and pages.value < needed:
        yield _conflict(
            f"The KV pool has {pages.value:,} pages, and {batch} sequences of {capacity:,} tokens need {needed:,}",
            f"Leave out --maxKVPoolPages, or set it to {needed:,} or more",
            pages,
        )


def _world_size_conflicts(steps: list[BuildStep]) -> Iterator[Problem]:
    for step in steps:
        world, tp = step.whole("world_size"), step.whole("tp_size")
        ranks = (tp or 1) * (step.whole("pp_size") or 1)
        has_own_tp = tp or "llama/build.py" in step.evidence.text  # the other scripts take the world size for it
        if step.program == "build.py" and has_own_tp and world and world != ranks:
            yield _conflict(
                f"--world_size is {world}, and --tp_size times --pp_size is {ranks}",
                f"Set --tp_size to {world} with --pp_size 1, or --world_size to {ranks}",
                step.flags["world_size"],
            )


def _length_conflicts(steps: list[BuildStep]) -> Iterator[Problem]:
    for step in steps:
        longest_input, longest = step.whole("max_input_len") or 0, step.whole("max_seq_len") or 0
        if step.program == BUILDER and longest_input > longest > 0 and "max_encoder_input_len" not in step.flags:
            yield _conflict(
                f"--max_input_len is {longest_input:,}, above --max_seq_len of {longest:,} (input plus output)",
                f"Set --max_seq_len to {longest_input:,} plus the longest output, or lower --max_input_len",
                step.flags["max_input_len"],
            )


@rule(
    confirmed_by=[LIMITS_CONFLICT],
    examples=[
        Example(_EDGE + "--maxInputLen 2048", expect="The longest input, 2,048 tokens"),
        Example(
            _EDGE + "--maxKVPoolPages 8", expect="The KV pool has 8 pages, and 2 sequences of 1,024 tokens need 16"
        ),
        Example(
            "trtllm-build --checkpoint_dir c --max_input_len 4096 --max_seq_len 2048",
            expect="--max_input_len is 4,096, above --max_seq_len of 2,048 (input plus",
        ),
        Example(
            "python examples/llama/build.py --use_gemm_plugin float16 --world_size 2",
            expect="--world_size is 2, and --tp_size times --pp_size is 1",
        ),
        Example(
            trt_log("Assertion failed: Padding removal requires max_num_tokens to be set", level="ERROR"),
            expect="The build's limits conflict: Assertion failed",
        ),
        Example(_EDGE + "--maxInputLen 1024 --maxKVPoolPages 16", expect=None),
        Example("trtllm-build --checkpoint_dir c --max_input_len 2048 --max_seq_len 2048", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    steps = pending_steps(subject)
    conflicts = _edge_conflicts(subject.facts) if subject.runs("edge-llm") else _world_size_conflicts(steps)
    if conflict := next(conflicts, None):
        yield conflict
    elif conflict := next(_length_conflicts(steps), None):
        # With packed input and fused attention, later releases ignore the input limit.
        yield conflict if subject.confirmed else conflict._replace(severity=WARNING, certainty=POSSIBLE)
    elif subject.confirmed:
        change = "Raise the limit that is too small, or lower the other"
        if "max_num_tokens" in subject.confirmed[0].evidence.text:
            change = "Set --max_num_tokens to the longest input or more, such as 8192"
        yield _conflict(f"The build's limits conflict: {(detail(subject.confirmed, 'message') or '')[:160]}", change)
