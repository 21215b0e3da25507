"""TensorRT-LLM: converters and quantisers that fail to write a checkpoint."""

from inspectors.diagnosis.context.backend import Backend
from inspectors.facts.finding import Certainty
from inspectors.facts.topics.engines import BuildStep, EngineSign
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of

Row = Restriction[Backend]


def _without_groups(s: Backend) -> Found | None:
    for step in s.deployment.records_of(BuildStep):
        by_groups = step.value("weight_only_precision") in ("int4_awq", "int4_gptq") and "quant_ckpt_path" in step.flags
        if step.program == "build.py" and by_groups and "per_group" not in step.flags:
            return {"precision": step.flags["weight_only_precision"]}
    return None


_ROWS = (
    Row(
        EngineSign.WEIGHTS_OFFLOADED,
        "The model does not fit the GPU while it is converted, so some of its weights were never loaded",
        "The converter loads it with device_map auto. What does not fit is left as empty meta tensors, which cannot "
        "be copied.",
        "Add --load_model_on_cpu to convert_checkpoint.py, which needs the model's size in host RAM. Where the script "
        "has no such flag, set device_map to cpu in it, or make more GPUs visible.",
        "Cannot copy out of meta tensor",
        shared=True,
    ),
    Row(
        EngineSign.CHECKPOINT_NOT_WRITTEN,
        "The converter cannot save {tensor}, because splitting left it non-contiguous",
        "Safetensors writes only contiguous tensors, and this release's converter hands it a slice or a transpose. "
        "The model's files are not at fault.",
        "Convert with a later release. Or, in the converter, call .contiguous() on each weight before it is saved.",
        "You are trying to save a non contiguous tensor: `{tensor:text}`",
        shared=True,
    ),
    Row(
        EngineSign.CHECKPOINT_NOT_WRITTEN,
        "The quantiser calibrated the model, and cannot export it as a TensorRT-LLM checkpoint",
        "Its exporter does not know this architecture, or this format for it. It saves a .pth file in place of "
        "config.json and the rank files, and trtllm-build cannot use that.",
        "Quantise with a later TensorRT-LLM, which brings a later nvidia-modelopt. For a recent model, export in the "
        "Hugging Face format and serve that on the PyTorch back end. Weight-only conversion needs no quantiser.",
        ("Cannot export model to the model_config", "Deploying quantized model {:word} is not supported"),
        folds=("Detailed export error",),
    ),
    Row(
        EngineSign.CHECKPOINT_NOT_WRITTEN,
        "The quantiser's CUDA extension did not compile",
        "It is built on first use, and the quantiser goes on without it until it needs a kernel from it.",
        "Quantise in an image with nvcc and a compiler that match its PyTorch, such as the TensorRT-LLM release image. "
        "The compiler's error is earlier in the log.",
        "'NoneType' object has no attribute 'fake_tensor_quant",
    ),
    Row(
        EngineSign.CHECKPOINT_NOT_WRITTEN,
        "The converter did not write {field} into the checkpoint's config.json, and the builder needs it",
        "The converter is from another release than the installed package, or is another model's.",
        "Convert again with this model's own script from the examples of the installed version, and rebuild.",
        "'PretrainedConfig' object has no attribute '{field:word}'",
        certainty=Certainty.LIKELY,
        shared=True,
    ),
    Row(
        EngineSign.CHECKPOINT_NOT_WRITTEN,
        "The script has no class to load the model with, because the installed transformers lacks it",
        "It imports the classes of newer models only if they exist, and goes on without them.",
        "Upgrade transformers to a release that has the model: 4.36 for Mixtral and LLaVA.",
        "'NoneType' object has no attribute 'from_pretrained'",
        certainty=Certainty.LIKELY,
        shared=True,
    ),
    Row(
        EngineSign.CHECKPOINT_NOT_WRITTEN,
        "Plain weights are loaded into layers that were made for AWQ or GPTQ",
        "build.py reads the quantised weights in --quant_ckpt_path only when --per_group is given.",
        "Add --per_group, with --quant_ckpt_path set to the quantiser's output.",
        "'WeightOnlyGroupwiseQuant{:word}' object has no attribute 'weight'",
        _without_groups,
    ),
    Row(
        EngineSign.NOT_INSTALLABLE,
        "There is no TensorRT-LLM wheel for this Python version and platform",
        "The package on PyPI is a stub that fetches a wheel from NVIDIA's index. Those are for Python 3.10, and 3.12 "
        "from 0.16; there are none for macOS.",
        "Install it under Python 3.10 or 3.12 on Linux, with --extra-index-url https://pypi.nvidia.com. Or use the "
        "release image.",
        ("Didn't find wheel for tensorrt-llm", "Didn't find wheel for tensorrt_llm"),
        folds=("placeholder", "wheel_stub"),
    ),
    Row(
        EngineSign.NOT_INSTALLABLE,
        "The stub package that pip fell back on cannot be installed",
        "Up to 0.8, pip takes it when NVIDIA's index has no wheel for this Python version and platform.",
        "Install TensorRT-LLM under Python 3.10, with --extra-index-url https://pypi.nvidia.com.",
        "RuntimeError: Bad params",
        shared=True,
    ),
    Row(
        EngineSign.NOT_INSTALLABLE,
        "The source checkout is installed before its C++ part is built",
        "pip install does not compile it.",
        "Run scripts/build_wheel.py first. To use the examples only, install the wheel of the checkout's release.",
        "The `bindings` module does not exist",
    ),
    Row(
        EngineSign.NOT_INSTALLABLE,
        "The source checkout holds Git LFS pointers in place of its prebuilt libraries",
        "It was cloned without Git LFS, so the build stops while it is configured.",
        "Run git lfs install and git lfs pull in the checkout, and build again.",
        "library is truncated or incomplete",
    ),
)

TOPIC = topic_of(_ROWS, Backend)
