"""TensorRT-LLM: kernels and CUDA features that a GPU or a checkpoint cannot give."""

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import among, outside
from inspectors.facts.settings import Origin
from inspectors.facts.topics.engines import EngineSign
from inspectors.facts.topics.features import FeatureSign
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of

Row = Restriction[Backend]


def _odd_group(s: Backend) -> Found:
    return {
        "size": outside(s.built("awq_block_size") or s.settings.get("awq_block_size", Origin.BUILD), "0 64 128"),
        "format": among(s.settings.get("qformat", Origin.BUILD), "int4_awq w4a8_awq"),
    }


_ROWS = (
    Row(
        EngineSign.NO_GEMM_TACTIC,
        "The AWQ group size is neither 64 nor 128, and the matrix kernels take no other",
        "The checkpoint and the engine are written all the same. The build only warns, and the first prompt fails.",
        "Quantise again with --awq_block_size 128, or 64 if a layer's width does not divide by 128, and rebuild.",
        "Only group size 64 and 128 supported",
        _odd_group,
        cure=("size", "128"),
        late=True,
        folds=("GEMM tactic",),
    ),
    Row(
        EngineSign.NO_GEMM_TACTIC,
        "No matrix kernel for the engine's quantisation runs on this GPU at this layer's shape",
        "Every candidate failed when the builder timed it, which it reports only as a warning. Reported causes are a "
        "GPU older than Ampere (V100, T4), an AWQ group size other than 64 or 128, and a layer that tensor "
        "parallelism cuts to an odd width.",
        "On a V100 or T4, convert to plain float16. Otherwise quantise with --awq_block_size 128 or a lower --tp_size, "
        "and build on the GPU that will serve. Either way the engine is rebuilt.",
        (
            "No valid weight only {:text}GEMM tactic",
            "No valid SQ GEMM tactic",
            "Can't free tmp workspace for GEMM tactics profiling",
            "Failed to run cutlass fpA_intB gemm",
        ),
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "The TRTLLM backend for experts does not run on SM120 GPUs (RTX 50, RTX PRO, DGX Spark)",
        "Its kernels are built for data-centre Blackwell only. Recipes written for the B200 select it.",
        "Set backend: CUTLASS under moe_config in the options YAML. For gpt-oss, also use a later release than the "
        "gpt-oss-dev image.",
        "TRTLLMGenFusedMoE does not support SM120",
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "This release runs NVFP4 on data-centre Blackwell only",
        "It refuses older GPUs, and also the RTX 50 series and RTX PRO, which later releases take.",
        "On an RTX Blackwell GPU, upgrade TensorRT-LLM. On an older GPU, use an FP8 or INT4 AWQ checkpoint.",
        "FP4 Gemm not supported before Blackwell, nor GeForce Blackwell",
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "The model's 4-bit MXFP4 experts have no kernel on this GPU (SM{sm})",
        "gpt-oss ships its experts in that format, and this release runs them on Hopper and Blackwell only.",
        "Use a Hopper or Blackwell GPU, or serve the model with another runtime.",
        "WFP4A16 MoE is unsupported on SM{sm}",
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "The model needs attention sinks, which this release has no kernel for on this GPU",
        "gpt-oss uses them, and the first builds for it lack them on GeForce and workstation GPUs.",
        "Upgrade from the gpt-oss-dev image to a current release, or use an H100, H200 or B200.",
        "The attention sinks is only supported on SM90",
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "The kernel that was chosen for the model's block-scaled FP8 weights runs on Hopper only",
        "DeepSeek's and Qwen3's FP8 checkpoints have such weights, and the default CUTLASS backend for experts uses "
        "that kernel. A build that leaves out Hopper lacks it altogether.",
        "On data-centre Blackwell, set backend: DEEPGEMM or TRTLLM under moe_config in the options YAML, and upgrade "
        "if the release has neither. On other GPUs, use a checkpoint in another format.",
        "fp8 blockscale gemm only support Hopper",
        shared=True,
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "The model's latent attention (MLA) has no fused kernel for this GPU in this build",
        "Other attention falls back on slower kernels, and MLA cannot. The warning before this line names the GPU's "
        "generation and the data type that were looked for.",
        "Upgrade, or use a Hopper GPU with bfloat16. In a build from source, add this GPU to --cuda_architectures; a "
        "B300 needs 103 as well as 100.",
        "Deepseek should be supported by fmha in ",
    ),
    Row(
        EngineSign.NO_MEMORY_POOLS,
        "This GPU has no CUDA memory pools, which TensorRT-LLM allocates from",
        "That is usual for a virtual GPU (a vGPU or GRID profile, such as A40-16Q), and for Windows' TCC driver mode. "
        "It is no lack of memory.",
        "Pass the whole GPU through to the machine, or have unified memory enabled for the vGPU "
        "(pciPassthru0.cfg.enable_uvm=1 on VMware). On Windows, use the WDDM driver mode.",
        "cudaDeviceGetDefaultMemPool({:text}): operation not supported",
    ),
    Row(
        EngineSign.RUNTIME_DEFECT,
        "The runtime failed one of its own checks on its KV blocks or batch slots",
        "This is a defect of the runtime that shows under load, and no setting is wrong. Requests fail until a "
        "restart.",
        "Upgrade, and rebuild the engine. Until then, try with KV cache reuse off and the guaranteed_no_evict policy, "
        "so that blocks are neither shared nor taken back.",
        (
            "Assertion failed: mNextBlocks.empty()",
            "Unable to get batch slot for req",
        ),
        folds=("Could not find sequence id in allocated sequence slots",),
    ),
)

TOPIC = topic_of(
    _ROWS,
    Backend,
)
