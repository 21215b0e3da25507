"""What each runtime cannot run on which generation of GPU."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, POSSIBLE, WARNING, Message, Subject
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.finding import Certainty, Severity
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionKey
from inspectors.facts.versions import Span
from inspectors.facts.vocabulary import AnyKey


class GpuLimit(NamedTuple):
    """In `releases`, a `key` whose value matches `pattern` fails on the capabilities from `lowest` up to `below`."""

    runtime: str
    key: AnyKey = Key.CAPABILITY
    pattern: str = ""
    lowest: float = 0
    below: float = math.inf
    releases: Span = Span()
    only_if_set: bool = False
    """The value counts only where the user chose it, and not where the checkpoint declares it."""
    warns_without_version: bool = False


_KERNEL, _QUANTISATION = PrecisionKey.ATTENTION_KERNEL, Key.QUANTIZATION
# Edge-LLM's checkpoints are quantised and exported on another machine, so a GPU that is not Orin's may be that one's.
_ORIN = 8.7

TOO_OLD = (
    GpuLimit("vllm", below=7.0),
    GpuLimit("sglang", below=7.5),
    GpuLimit("tensorrt-llm", below=7.0),
    GpuLimit("tensorrt-llm", below=7.5, releases=Span(since="0.15")),
    GpuLimit("fastdeploy", below=8.0, releases=Span(since="2.0"), warns_without_version=True),
)
TOO_NEW = (
    GpuLimit("vllm", lowest=10.0, releases=Span(before="0.8")),
    GpuLimit("tensorrt-llm", lowest=10.0, releases=Span(before="0.17")),
    GpuLimit("fastdeploy", lowest=10.0, releases=Span(since="2.0"), warns_without_version=True),
)
BFLOAT16 = (
    GpuLimit("vllm", Key.DTYPE, "bfloat16", below=8.0, only_if_set=True),
    # Later releases turn a checkpoint's own bfloat16 into float16.
    GpuLimit("vllm", Key.DTYPE, "bfloat16", below=8.0, releases=Span(before="0.8.5"), warns_without_version=True),
    GpuLimit("tensorrt-llm", Key.DTYPE, "bfloat16", below=8.0, only_if_set=True),
    # Until then the converters made float16 unless told otherwise.
    GpuLimit("tensorrt-llm", Key.DTYPE, "bfloat16", below=8.0, releases=Span(since="0.15")),
)
FP4_WEIGHTS = (
    GpuLimit(
        "tensorrt-llm", _QUANTISATION, "^nvfp4", below=10.0, releases=Span(before="1.3"), warns_without_version=True
    ),
    GpuLimit("edge-llm", _QUANTISATION, "fp4", lowest=_ORIN, below=8.9),
)
FP8_WEIGHTS = (
    GpuLimit("vllm", _QUANTISATION, "^fp8-block", lowest=8.0, below=8.9, releases=Span(before="0.8.5")),
    GpuLimit(
        "sglang",
        _QUANTISATION,
        "^fp8-block",
        lowest=8.0,
        below=8.9,
        releases=Span(before="0.5"),
        warns_without_version=True,
    ),
    GpuLimit("tensorrt-llm", _QUANTISATION, "fp8|w4a8_awq", below=8.9),
    GpuLimit("fastdeploy", _QUANTISATION, "fp8", below=8.9, only_if_set=True),
    GpuLimit("edge-llm", _QUANTISATION, "fp8", lowest=_ORIN, below=8.9),
)
WEIGHT_ONLY_KERNELS = (
    GpuLimit("vllm", _QUANTISATION, "mxfp4", below=8.0),
    GpuLimit(
        "vllm", _QUANTISATION, "^fp8|marlin|nvfp4", below=8.0, releases=Span(before="0.14"), warns_without_version=True
    ),
    GpuLimit("vllm", _QUANTISATION, "^fp8|marlin|nvfp4|^awq", below=7.5),
    GpuLimit("sglang", _QUANTISATION, "^fp8|marlin|mxfp4", below=8.0),
    GpuLimit("tensorrt-llm", _QUANTISATION, "awq|gptq", below=7.5),
)
INTEGER_KERNELS = (
    GpuLimit("tensorrt-llm", _QUANTISATION, r"^int[48](?:_wo|_sq)?$|^w[48]a16$|^w8a8_sq", lowest=10.0, below=12.0),
    GpuLimit("tensorrt-llm", Key.KV_DTYPE, "int8", lowest=10.0, below=12.0),
)
FP8_CACHE = (GpuLimit("edge-llm", Key.KV_DTYPE, "fp8", lowest=_ORIN, below=8.9),)
FLASH_ATTENTION = (
    GpuLimit("vllm", _KERNEL, "^FLASH_ATTN$", below=8.0, releases=Span(since="0.12")),
    GpuLimit("sglang", _KERNEL, "^fa3$", below=8.0),
)
FLASH_ATTENTION_3 = (GpuLimit("sglang", _KERNEL, "^fa3$", lowest=10.0),)
FLASH_MLA = (
    GpuLimit("vllm", _KERNEL, "^FLASHMLA|^FLASH_ATTN_MLA", below=9.0, releases=Span(since="0.12")),
    GpuLimit("vllm", Key.INDEX_SIZE, below=9.0, releases=Span(before="0.20"), warns_without_version=True),
    GpuLimit("sglang", _KERNEL, "^flashmla$", below=9.0),
)
BLACKWELL_ATTENTION = (
    GpuLimit("sglang", _KERNEL, "^(?:trtllm|cutlass)_mla$", below=10.0),
    GpuLimit("sglang", _KERNEL, "^trtllm_mha$", below=9.0),
)
CONTEXT_FMHA = (
    GpuLimit("tensorrt-llm", PrecisionKey.FUSED_ATTENTION, "^on$", below=8.0, releases=Span(before="0.7")),
    GpuLimit(
        "tensorrt-llm",
        PrecisionKey.FUSED_ATTENTION,
        "^on$",
        lowest=7.5,
        below=8.0,
        releases=Span(before="0.8"),
        warns_without_version=True,
    ),
)
PAGED_FMHA = (GpuLimit("tensorrt-llm", Key.PAGED_FMHA, "^on$", below=7.5),)
FP8_FMHA = (GpuLimit("tensorrt-llm", PrecisionKey.FP8_ATTENTION, "^on$", below=9.0, releases=Span(before="0.12")),)


class GpuMismatch(NamedTuple):
    severity: Severity
    certainty: Certainty
    evidence: list[Fact | None]
    limit: GpuLimit | None
    """None where only the log shows it."""

    @property
    def depends_on_version(self) -> bool:
        return self.severity is WARNING


def gpu_mismatch(subject: Subject, limits: Sequence[GpuLimit], *messages: Message) -> GpuMismatch | None:
    """Whether the log says one of these messages, or the engine's facts meet one of these limits."""
    gpu = subject.facts.get(Key.GPU_NAME)
    met = {limit: fact for limit in limits if (fact := _fact_that_meets(subject, limit))}
    in_release = [limit for limit in met if limit.releases.covers(subject.facts.releases)]
    limit = next(iter(in_release or met), None)
    evidence = [*met.values(), gpu]
    if subject.confirmed:
        is_logged = any(line.message in messages for line in subject.confirmed)
        return GpuMismatch(ERROR, CERTAIN, evidence, limit) if is_logged else None
    if not limit or subject.started:
        return None
    if not in_release:
        return GpuMismatch(WARNING, POSSIBLE, evidence, limit)
    return GpuMismatch(ERROR, LIKELY if met[limit].standing is Standing.ASSUMED else CERTAIN, evidence, limit)


def _fact_that_meets(subject: Subject, limit: GpuLimit) -> Fact | None:
    facts = subject.facts
    capability = facts.number(Key.CAPABILITY)
    if not (subject.runs(limit.runtime) and capability and limit.lowest <= capability < limit.below):
        return None
    is_in_release = limit.releases.covers(facts.releases)
    if is_in_release is False or (is_in_release is None and not limit.warns_without_version):
        return None
    standings = (Standing.CONFIGURED, Standing.BUILT, Standing.REQUESTED) if limit.only_if_set else ()
    fact = facts.get(limit.key, *standings)
    if not fact or fact.standing is Standing.DEFAULT or _is_type_of_base_model(fact, facts):
        return None
    return fact if re.search(limit.pattern, str(fact), re.IGNORECASE) else None


def _is_type_of_base_model(fact: Fact, facts: Facts) -> bool:
    """A type that is known only from a name says nothing of an AWQ or GPTQ release, which is often in float16."""
    names = f"{facts.text(Key.QUANTIZATION)} {facts.text(Key.MODEL_PATH)}".lower()
    return fact.key is Key.DTYPE and fact.standing is Standing.ASSUMED and bool(re.search("awq|gptq", names))
