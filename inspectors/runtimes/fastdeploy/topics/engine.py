"""FastDeploy: what it demands of a checkpoint, and of the packages around it."""

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.fact import Evidence
from inspectors.facts.finding import Certainty, Severity
from inspectors.facts.keys import Key
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.topics.features import FeatureNotice, FeatureSign
from inspectors.facts.topics.model_files import FileSign
from inspectors.facts.topics.precision import PrecisionSign
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of
from inspectors.runtimes.signature import harmless

Row = Restriction[Setup]


def _shared_queue_port(s: Setup) -> Found:
    """Two launches of one script, outside containers, that differ in their HTTP port and leave the queue's alone."""
    peers = (Setup(peer, engine) for peer in s.deployment.peers for engine in peer.engines)
    same = [s, *(each for each in peers if each.deployment.runtime == s.deployment.runtime)]
    bare = [each for each in same if each.lacks("engine_worker_queue_port") and ContainerKey.IMAGE not in each.facts]
    own = s.written("port") if s in bare else None
    ports = [port for each in bare if own and (port := each.written("port")) and port.text != own.text]
    earlier = (port for port in ports if own and _is_above(port.evidence, own.evidence))
    return {"port": own, "other": next(earlier, None)}


def _is_above(first: Evidence, second: Evidence) -> bool:
    return first.source == second.source and (first.line or 0) < (second.line or 0)


_ROWS = (
    Row(
        FeatureSign.NEEDS_SETTING,
        "The servers on ports {other} and {port} both leave their worker queue on the default port 8002",
        "Up to 2.2 that port is fixed, so the second server to start on a host finds it in use.",
        "Give each server its own --engine-worker-queue-port, --cache-queue-port and --metrics-port.",
        when=_shared_queue_port,
        span=Span(before="2.3"),
        doubtful=True,
    ),
    Row(
        FileSign.SAVED_DIFFERENTLY,
        "The checkpoint is already split for {ranks} GPUs, and is loaded on another number",
        "It has one rank folder for each GPU, and cannot be split again.",
        "Set --tensor-parallel-size to {ranks}, or download a checkpoint that is not split.",
        "Your model only supports loading with tp{ranks}",
        shows=lambda s: s.facts.stated(Key.TP),
    ),
    Row(
        FileSign.SAVED_DIFFERENTLY,
        "FastDeploy has no input processor for this multimodal architecture",
        "It supports a few families, such as ERNIE-4.5-VL, Qwen-VL and PaddleOCR-VL.",
        "Upgrade FastDeploy, or serve the model with another runtime.",
        "Unsupported model processor architecture",
    ),
    Row(
        PrecisionSign.SCHEME_UNSUPPORTED,
        "FastDeploy cannot load this quantised PyTorch checkpoint",
        "Of those it reads block-wise FP8 and ModelOpt's NVFP4, and not AWQ or GPTQ.",
        "Use the unquantised checkpoint with --quantization wint4 or wint8, which quantises it while it loads.",
        (
            "Torch weight offline quantization only supports",
            "quantization_config should have a key named 'quantization'",
            "modelopt only supports NVFP4 quantization",
        ),
    ),
    Row(
        PrecisionSign.SCHEME_UNSUPPORTED,
        "The CUTLASS kernel for the experts failed to run",
        "It does not suit this GPU or this quantisation, or the GPU had no memory left for it.",
        "Lower --gpu-memory-utilization. Otherwise set FD_MOE_BACKEND=triton, or check that the package was built "
        "for this GPU's architecture.",
        "[MoE Runner] Failed to run cutlass variable batched gemm",
        certainty=Certainty.POSSIBLE,
        last_resort=True,
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "A KV cache storage backend is set without prefix caching or the V1 scheduler",
        "It stores prefix-cache blocks, which only that scheduler manages.",
        "Add --enable-prefix-caching and unset ENABLE_V1_KVCACHE_SCHEDULER, or remove --kvcache-storage-backend.",
        "kvcache_storage_backend is only supported when",
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "The installed Paddle is another build than the one that FastDeploy was compiled against",
        "It often works. If the workers then fail with a missing symbol or operator, this is why.",
        "Install the paddlepaddle-gpu version that this FastDeploy release's installation guide names.",
        "is inconsistent with the Paddle code version",
        severity=Severity.INFO,
    ),
)

_NOISE = (
    harmless(
        "import failed, it may be not compiled",
        "FastDeploy tries the operators of every kind of device, and needs only its own.",
        r"ops\.(?:cpu|xpu|npu|gcu|iluvatar|intel_hpu) import failed",
    ),
)

TOPIC = topic_of(_ROWS, Setup, *_NOISE)
