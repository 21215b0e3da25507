"""Triton cannot tell which backend runs a model.

The config names none and no file shows it, or it misspells one, or it confuses `backend` with `platform`. A name that
is like none of Triton's backends may be a backend of your own, and is not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.advice import Advice, advise, not_a_model
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, refusal
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.repository import ConfigSign, LayoutSign
from inspectors.facts.vocabulary import AnySign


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
    ConfigSign.BUILT_WITHOUT_ENSEMBLES: Advice(
        "This tritonserver was built without ensembles, so it cannot load {model}",
        "In a build of your own, the ensemble scheduler is optional.",
        "Build it again with --backend=ensemble for build.py, or use a released image.",
    ),
    ConfigSign.NO_BACKEND: Advice(
        "Triton finds neither a backend nor a model file in the folder {model}",
        "It takes every subfolder of the repository for a model. This one has no config.pbtxt that names a backend, "
        "and no version folder with a file such as model.onnx or model.py.",
        "Lay it out as {model}/config.pbtxt, with backend set, and {model}/1/ with the model's file. If it is no "
        "model, move it out, or point --model-repository at the folder that holds the model folders.",
    ),
    LayoutSign.CONFIG_MISSING: Advice(
        "Triton finds no config at {path}",
        "It takes every subfolder of the repository for a model, and with auto-complete off each needs a config.pbtxt.",
        "Put config.pbtxt beside the version folders, not inside one. For an ONNX or TensorRT model you can instead "
        "drop --disable-auto-complete-config or, before 22.07, pass --strict-model-config=false.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    fires=[
        config(backend="onnx"),
        {"models/ranker/config.pbtxt": 'name: "ranker"\nplatform: "python"\n'},
        config(extra='platform: "tensorrt_plan"', backend="onnxruntime"),
        triton_log("Poll failed for model directory 'chain': unexpected platform type 'ensemble' for chain"),
        ensemble(extra='backend: "python"'),
        refusal("Invalid argument: unable to find backend library for backend 'tensorrt_llm', try specifying runtime"),
        triton_log("Invalid model name: Could not determine backend for model 'ranker' with no backend"),
        triton_log("failed to open text file for read /models/ranker/config.pbtxt: No such file or directory"),
    ],
    silent=[config(backend="identity"), config(extra='platform: "onnxruntime_onnx"', backend="onnxruntime")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    yield from advise(subject, _ADVICE, among=[s for s in subject.symptoms(*_ADVICE) if not not_a_model(s)])
