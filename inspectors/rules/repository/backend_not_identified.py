"""Triton cannot tell which backend runs a model.

The config names none and no file shows it, or it misspells one, or it confuses `backend` with `platform`. A name that
is like none of Triton's backends may be a backend of your own, and is not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.advice import Advice, advise, not_a_model
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import CONFIG_MISSING, NO_BACKEND
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.repository import ConfigSign
from inspectors.facts.vocabulary import AnySign

BACKEND_MISSPELT = Message(
    Wording(
        ": unable to find backend library for backend '",
        then=r"(?P<written>onnx|onnx_runtime|onnxruntime_onnx|onnx-runtime|trt|tensorrt_plan|trtllm|trt_llm|"
        r"tensorrt_llm|tensorrt-llm|tensorrtllm_backend|torch|libtorch|torchscript|pytorch_libtorch|tf|"
        r"tensorflow_savedmodel|tensorflow_graphdef|savedmodel|py|python3|python_backend|\w*[A-Z]\w*|pyhton)'",
    ),
    Wording(
        ": unable to find 'libtriton_",
        then=r"(?P<written>onnx|onnx_runtime|onnxruntime_onnx|onnx-runtime|trt|tensorrt_plan|trtllm|trt_llm|"
        r"tensorrt_llm|tensorrt-llm|tensorrtllm_backend|torch|libtorch|torchscript|pytorch_libtorch|tf|"
        r"tensorflow_savedmodel|tensorflow_graphdef|savedmodel|py|python3|python_backend)\.so",
    ),
    Wording("libtriton_tensorrt_plan.so", pattern="libtriton_(?P<written>tensorrt_plan)"),
    Wording("libtriton_onnxruntime_onnx.so", pattern="libtriton_(?P<written>onnxruntime_onnx)"),
    Wording("libtriton_pytorch_libtorch.so", pattern="libtriton_(?P<written>pytorch_libtorch)"),
    Wording("libtriton_libtorch.so", pattern="libtriton_(?P<written>libtorch)"),
    Wording("libtriton_tensorflow_savedmodel.so", pattern="libtriton_(?P<written>tensorflow_savedmodel)"),
    Wording("libtriton_tensorflow_graphdef.so", pattern="libtriton_(?P<written>tensorflow_graphdef)"),
    Wording(
        "Invalid argument: unable to find '",
        then=r"(?P<written>onnx|onnx_runtime|onnxruntime_onnx|onnx-runtime|trt|tensorrt_plan|trtllm|trt_llm|"
        r"tensorrt_llm|tensorrt-llm|tensorrtllm_backend|torch|libtorch|torchscript|pytorch_libtorch|tf|"
        r"tensorflow_savedmodel|tensorflow_graphdef|savedmodel|py|python3|python_backend)/model\.py'",
    ),
    runtime="triton",
    sign=ConfigSign.BACKEND_MISSPELT,
)
PLATFORM_UNKNOWN = Message(
    Wording("unexpected platform type ", then=r"'?(?P<written>[\w.-]+)'? for"),
    runtime="triton",
    sign=ConfigSign.PLATFORM_UNKNOWN,
)
PLATFORM_AGAINST_BACKEND = Message(
    Wording("unexpected 'platform' and 'backend' pair, got:", then=r" ?(?P<written>\w*), (?P<other>\w+)"),
    runtime="triton",
    sign=ConfigSign.PLATFORM_AGAINST_BACKEND,
)
ENSEMBLE_PLATFORM = Message(
    "whose platform is not ensemble",
    "' and empty backend type",
    "must specify 'step' for ensemble",
    "ensemble scheduling must be set for ensemble",
    runtime="triton",
    sign=ConfigSign.ENSEMBLE_PLATFORM,
)
BUILT_WITHOUT_ENSEMBLES = Message(
    "unexpected platform type 'ensemble'", "ensemble scheduling not supported", runtime="triton"
)


def _respell(symptom: Symptom) -> edits.Edit | None:
    meant = symptom.details.get("meant")
    return edits.Edit(symptom.evidence, r"(?:backend|platform)\s*:\s*\S+", f'backend: "{meant}"') if meant else None


_NAMES = "python, onnxruntime, tensorrt, pytorch, tensorflow, vllm or tensorrtllm"
_ADVICE: dict[AnySign, Advice] = {
    ConfigSign.BACKEND_MISSPELT: Advice(
        'The config of {model} names the backend "{written}", which does not exist',
        "Triton looks for a backend library under exactly that name, and does not load the model. The name of a "
        "platform, such as tensorflow_savedmodel, is not that of its backend.",
        ('Set backend: "{meant}" in its config.pbtxt.', f"Set backend in its config.pbtxt to one such as {_NAMES}."),
        _respell,
    ),
    ConfigSign.PLATFORM_UNKNOWN: Advice(
        'The config of {model} has platform: "{written}", which is not a platform',
        "The platforms are few, such as onnxruntime_onnx, tensorrt_plan and pytorch_libtorch. Others go by backend.",
        ('Replace that line with backend: "{meant}".', f"Replace that line with a backend: {_NAMES}."),
        _respell,
    ),
    ConfigSign.PLATFORM_AGAINST_BACKEND: Advice(
        'The config of {model} pairs the backend "{other}" with the platform "{written}" of another',
        "Where both are given, Triton demands that they agree.",
        "Keep whichever of backend and platform suits the model's file, and delete the other line.",
    ),
    ConfigSign.ENSEMBLE_PLATFORM: Advice(
        "The config of {model} is only partly that of an ensemble",
        'An ensemble needs platform: "ensemble" and ensemble_scheduling together, and must not have a backend.',
        'Write platform: "ensemble", delete any backend line, and list the steps in ensemble_scheduling.',
        sure=True,
    ),
    BUILT_WITHOUT_ENSEMBLES: Advice(
        "This tritonserver was built without ensembles, so it cannot load {model}",
        "In a build of your own, the ensemble scheduler is optional.",
        "Build it again with --backend=ensemble for build.py, or use a released image.",
    ),
    NO_BACKEND: Advice(
        "Triton finds neither a backend nor a model file in the folder {model}",
        "It takes every subfolder of the repository for a model. This one has no config.pbtxt that names a backend, "
        "and no version folder with a file such as model.onnx or model.py.",
        "Lay it out as {model}/config.pbtxt, with backend set, and {model}/1/ with the model's file. If it is no "
        "model, move it out, or point --model-repository at the folder that holds the model folders.",
    ),
    CONFIG_MISSING: Advice(
        "Triton finds no config at {path}",
        "It takes every subfolder of the repository for a model, and with auto-complete off each needs a config.pbtxt.",
        "Put config.pbtxt beside the version folders, not inside one. For an ONNX or TensorRT model you can instead "
        "drop --disable-auto-complete-config or, before 22.07, pass --strict-model-config=false.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(config(backend="onnx"), expect='The config of ranker names the backend "onnx", which does not exist'),
        Example(
            {"models/ranker/config.pbtxt": 'name: "ranker"\nplatform: "python"\n'},
            expect='The config of ranker has platform: "python", which is not a platform',
        ),
        Example(
            config(extra='platform: "tensorrt_plan"', backend="onnxruntime"),
            expect='The config of ranker pairs the backend "onnxruntime" with the',
        ),
        Example(
            triton_log("Poll failed for model directory 'chain': unexpected platform type 'ensemble' for chain"),
            expect="This tritonserver was built without ensembles, so it cannot load chain",
        ),
        Example(ensemble(extra='backend: "python"'), expect="The config of chain is only partly that of an ensemble"),
        Example(
            refusal(
                "Invalid argument: unable to find backend library for backend 'tensorrt_llm', try specifying runtime"
            ),
            expect='The config of ranker names the backend "tensorrt_llm"',
        ),
        Example(
            triton_log("Invalid model name: Could not determine backend for model 'ranker' with no backend"),
            expect="Triton finds neither a backend nor a model file in the folder ranker",
        ),
        Example(
            triton_log("failed to open text file for read /models/ranker/config.pbtxt: No such file or directory"),
            expect="Triton finds no config at /models/ranker/config.pbtxt",
        ),
        Example(config(backend="identity"), expect=None),
        Example(config(extra='platform: "onnxruntime_onnx"', backend="onnxruntime"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE, among=[s for s in subject.symptoms(*_ADVICE) if not not_a_model(s)])
