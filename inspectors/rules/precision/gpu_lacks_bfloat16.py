"""The model runs in bfloat16, and the GPU is older than Ampere.

bfloat16 needs compute capability 8.0. On a T4, a V100 or an RTX 20, TensorRT-LLM refuses it. vLLM refuses it too, but
from 0.9 it changes to float16 unless bfloat16 is asked for by name. SGLang always changes to float16.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.dtypes import overflows_float16
from inspectors.diagnosis.context.gpu_faults import fault, on
from inspectors.diagnosis.examples.common import model_config, trt_log
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionSign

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
    sign=PrecisionSign.NO_BFLOAT16,
)

_T4 = on("Tesla T4")


@rule(
    Scope.DEPLOYMENT,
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
            _T4 + "pip install vllm==0.6.3\nvllm serve Qwen/Qwen2.5-7B-Instruct-AWQ --max-model-len 4096", expect=None
        ),
        Example(on("NVIDIA A10") + "vllm serve ./model --dtype bfloat16", expect=None),
        Example(_T4 + model_config() + "pip install vllm==0.10.2\nvllm serve ./model --port 80", expect=None),
        Example(_T4 + model_config() + "pip install vllm==0.6.3\nvllm serve ./model --dtype half", expect=None),
        Example(_T4 + model_config() + "python -m sglang.launch_server --model ./model", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/1157"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, PrecisionSign.NO_BFLOAT16)):
        return
    subject = found.subject
    facts, setting = subject.facts, subject.spell(Key.DTYPE) if subject.can_spell(Key.DTYPE) else "--dtype"
    wanted = "float32" if overflows_float16(facts) else "float16"
    cost = (
        "This model overflows in float16, and float32 doubles its memory."
        if wanted == "float32"
        else "It takes the same memory; check the output, since a few models overflow in float16."
    )
    rebuild = ", then convert and build again" if facts.text(Key.BACKEND) == "engine" else ""
    asked = facts.get(Key.DTYPE, Standing.REQUESTED)
    yield Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=f"The model runs in bfloat16, which {found.gpu} does not support",
        explanation="bfloat16 needs an Ampere or newer GPU (compute capability 8.0)."
        + " Older releases stop on it, and newer ones change to float16; the inputs do not give the release."
        * found.doubted,
        fix=f"Set {setting} to {wanted}{' (half)' * (wanted == 'float16')}{rebuild}. {cost} Or use a newer GPU.",
        evidence=found.evidence,
        patch=edits.change(asked, wanted) if asked else subject.set(Key.DTYPE, wanted),
        folds=found.lead_up,
    )
