"""The model runs in bfloat16, and the GPU is older than Ampere.

bfloat16 needs compute capability 8.0. On a T4, a V100 or an RTX 20, TensorRT-LLM refuses it. vLLM refuses it too, but
from 0.9 it changes to float16 unless bfloat16 is asked for by name. SGLang always changes to float16.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.dtypes import overflows_float16
from inspectors.diagnosis.context.gpu_generation import describe_gpu
from inspectors.diagnosis.context.gpu_limits import GpuLimit, gpu_mismatch
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.examples.common import model_config, trt_log
from inspectors.diagnosis.examples.gpus import on_gpu
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, Wording, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

NO_BFLOAT16 = Message(
    Wording("pre SM 80 GPUs do not support bfloat16", runtime="tensorrt-llm"),
    Wording(
        "Bfloat16 is only supported on GPUs with compute capability",
        then=r"(?:.{0,40}?Your (?P<gpu>.{1,60}?) GPU has compute capability (?P<has>\d+\.\d))?",
    ),
    "bf16' requires .target sm_80",
    "bf16 is only supported on A100+ GPUs",
    "BF16 precision require hardware with BF16 support",
    "Current CUDA Device does not support bfloat16",
)

_T4 = on_gpu("Tesla T4")

BFLOAT16 = (
    GpuLimit("vllm", Key.DTYPE, "bfloat16", below=8.0, only_if_set=True),
    # Later releases turn a checkpoint's own bfloat16 into float16.
    GpuLimit("vllm", Key.DTYPE, "bfloat16", below=8.0, releases=Span(before="0.8.5"), warns_without_version=True),
    GpuLimit("tensorrt-llm", Key.DTYPE, "bfloat16", below=8.0, only_if_set=True),
    # Until then the converters made float16 unless told otherwise.
    GpuLimit("tensorrt-llm", Key.DTYPE, "bfloat16", below=8.0, releases=Span(since="0.15")),
)


@rule(
    confirmed_by=[NO_BFLOAT16],
    examples=[
        Example(
            _T4 + "vllm serve ./model --dtype bfloat16",
            expect="Set --dtype to float16 (half). It takes the same memory",
        ),
        Example(
            _T4 + model_config(num_hidden_layers=2) + "pip install vllm==0.6.3\nvllm serve ./model --port 80",
            expect="Set --dtype to float16 (half). It takes the same memory",
        ),
        Example(
            _T4 + "python convert_checkpoint.py --model_dir m --dtype bfloat16",
            expect="Set --dtype to float16 (half), then convert and build again",
        ),
        Example(
            "ValueError: Bfloat16 is only supported on GPUs with compute capability of at least 8.0. Your Tesla T4 GPU "
            "has compute capability 7.5.",
            expect="Set --dtype to float16 (half). It takes the same memory",
        ),
        Example(
            trt_log("Assertion failed: Unsupported data type, pre SM 80 GPUs do not support bfloat16", level="ERROR"),
            expect="The model runs in bfloat16, which this GPU does not support",
        ),
        Example(
            _T4 + model_config(model_type="gemma2") + "vllm serve ./model --dtype bfloat16",
            expect="Set --dtype to float32",
        ),
        Example(
            _T4 + "pip install vllm==0.6.3\nvllm serve Qwen/Qwen2.5-7B-Instruct-AWQ --max-model-len 4096", expect=None
        ),
        Example(on_gpu("NVIDIA A10") + "vllm serve ./model --dtype bfloat16", expect=None),
        Example(_T4 + model_config() + "pip install vllm==0.10.2\nvllm serve ./model --port 80", expect=None),
        Example(_T4 + model_config() + "pip install vllm==0.6.3\nvllm serve ./model --dtype half", expect=None),
        Example(_T4 + model_config() + "python -m sglang.launch_server --model ./model", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/1157"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := gpu_mismatch(subject, BFLOAT16, NO_BFLOAT16)):
        return
    facts = subject.facts
    setting = subject.spell(Key.DTYPE) if subject.can_spell(Key.DTYPE) else "--dtype"
    if overflows_float16(facts):
        wanted, change = "float32", f"Set {setting} to float32"
        cost = "This model overflows in float16, and float32 doubles its memory."
    else:
        wanted, change = "float16", f"Set {setting} to float16 (half)"
        cost = "It takes the same memory; check the output, since a few models overflow in float16."
    if facts.text(Key.BACKEND) == "engine":
        change += ", then convert and build again"
    explanation = "bfloat16 needs an Ampere or newer GPU (compute capability 8.0)."
    if found.depends_on_version:
        explanation += (
            " Older releases stop on it, and newer ones change to float16; the inputs do not give the release."
        )
    asked = facts.get(Key.DTYPE, Standing.REQUESTED)
    yield Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=f"The model runs in bfloat16, which {describe_gpu(subject)} does not support",
        explanation=explanation,
        fix=f"{change}. {cost} Or use a newer GPU.",
        evidence=found.evidence,
        patch=edits.change(asked, wanted) if asked else subject.set(Key.DTYPE, wanted),
        folds=earlier_errors(subject, subject.confirmed),
    )
