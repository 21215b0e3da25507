"""Triton cannot tell which backend runs a model.

The config names none and no file shows it, or it misspells one, or it confuses `backend` with `platform`. A name that
is like none of Triton's backends may be a backend of your own, and is not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import ModelFault, PredictedFault, load_fault
from inspectors.diagnosis.context.repository import about_real_models
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import CONFIG_MISSING, NO_BACKEND
from inspectors.facts.fact import Evidence
from inspectors.formats.pbtxt import PLACEHOLDER
from inspectors.runtimes.triton import backends
from inspectors.runtimes.triton.model_config import PbtxtConfig

_KNOWN = (
    *backends.FILES,
    "pytorch",
    "tensorflow",
    "vllm",
    "openvino",
    "tensorrtllm",
    "fil",
    "dali",
    "fastertransformer",
)
_WITH_ONE_PLATFORM = ("tensorrt", "onnxruntime")
_MISTAKEN = {
    **dict.fromkeys(("onnx", "onnx_runtime", "onnxruntime_onnx", "onnx-runtime"), "onnxruntime"),
    **dict.fromkeys(("trt", "tensorrt_plan"), "tensorrt"),
    **dict.fromkeys(("trtllm", "trt_llm", "tensorrt_llm", "tensorrt-llm", "tensorrtllm_backend"), "tensorrtllm"),
    **dict.fromkeys(("torch", "libtorch", "torchscript", "pytorch_libtorch"), "pytorch"),
    **dict.fromkeys(("tf", "tensorflow_savedmodel", "tensorflow_graphdef", "savedmodel"), "tensorflow"),
    **dict.fromkeys(("py", "python3", "python_backend"), "python"),
}
_ANY_MISTAKEN = "|".join(_MISTAKEN)

BACKEND_MISSPELT = Message(
    Wording(
        ": unable to find backend library for backend '", then=rf"(?P<written>{_ANY_MISTAKEN}|\w*[A-Z]\w*|pyhton)'"
    ),
    Wording(": unable to find 'libtriton_", then=rf"(?P<written>{_ANY_MISTAKEN})\.so"),
    *(
        Wording(f"libtriton_{platform}.so", pattern=f"libtriton_(?P<written>{platform})")
        for platform in backends.PLATFORMS
        if platform in _MISTAKEN
    ),
    Wording("Invalid argument: unable to find '", then=rf"(?P<written>{_ANY_MISTAKEN})/model\.py'"),
    runtime="triton",
)
PLATFORM_UNKNOWN = Message(Wording("unexpected platform type ", then=r"'?(?P<written>[\w.-]+)'? for"), runtime="triton")
PLATFORM_AGAINST_BACKEND = Message(
    Wording("unexpected 'platform' and 'backend' pair, got:", then=r" ?(?P<written>\w*), (?P<other>\w+)"),
    runtime="triton",
)


def _meant(name: str) -> str | None:
    """The backend that `name` was meant to be. Any other name may be a backend of the user's own."""
    if name in _KNOWN:
        return None
    letters = sorted(name.strip().lower())
    return _MISTAKEN.get(name.lower()) or next((known for known in _KNOWN if sorted(known) == letters), None)


def _named_backends(subject: Subject) -> Iterator[tuple[PbtxtConfig, Evidence, str, str]]:
    """Each config that is not an ensemble's, with the line that names its backend, and its backend and platform."""
    for file in subject.records(PbtxtConfig):
        node = file.root.last("backend") or file.root.last("platform")
        backend, platform = file.root.text("backend") or "", file.root.text("platform") or ""
        is_ensemble = platform == "ensemble" or file.root.last("ensemble_scheduling")
        if node and not is_ensemble and not PLACEHOLDER.search(backend + platform):
            yield file, file.quote(node), backend, platform


def _set_backend(at: Evidence, backend: str) -> Edit:
    return Edit(at, r"(?:backend|platform)\s*:\s*\S+", f'backend: "{backend}"')


def _misspelt_backend(subject: Subject) -> Iterator[Problem]:
    predicted = [
        PredictedFault(file.name, at, patch=_set_backend(at, meant), written=backend, meant=meant)
        for file, at, backend, _ in _named_backends(subject)
        if (meant := _meant(backend))
    ]
    if fault := load_fault(subject, about_real_models(subject.symptoms(BACKEND_MISSPELT)), predicted):
        fix = (
            "Set backend in its config.pbtxt to one such as python, onnxruntime, tensorrt, pytorch, tensorflow, vllm "
            "or tensorrtllm."
        )
        if fault["meant"]:
            fix = f'Set backend: "{fault["meant"]}" in its config.pbtxt.'
        yield fault.error(
            title=f'The config of {fault.model} names the backend "{fault["written"]}", which does not exist',
            explanation="Triton looks for a backend library under exactly that name, and does not load the model. The "
            "name of a platform, such as tensorflow_savedmodel, is not that of its backend.",
            fix=fix,
        )


def _unknown_platform(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for file, at, backend, platform in _named_backends(subject):
        if file.whole and not backend and platform not in backends.PLATFORMS:
            meant = platform if platform in _KNOWN else _meant(platform)
            patch = _set_backend(at, meant) if meant else None
            predicted.append(PredictedFault(file.name, at, patch=patch, written=platform, meant=meant))
    if fault := load_fault(subject, about_real_models(subject.symptoms(PLATFORM_UNKNOWN)), predicted):
        fix = (
            "Replace that line with a backend: python, onnxruntime, tensorrt, pytorch, tensorflow, vllm or tensorrtllm."
        )
        if fault["meant"]:
            fix = f'Replace that line with backend: "{fault["meant"]}".'
        yield fault.error(
            title=f'The config of {fault.model} has platform: "{fault["written"]}", which is not a platform',
            explanation="The platforms are few, such as onnxruntime_onnx, tensorrt_plan and pytorch_libtorch. Any "
            "other model names a backend instead.",
            fix=fix,
        )


def _platform_of_another_backend(subject: Subject) -> Iterator[Problem]:
    predicted = [
        PredictedFault(file.name, at, written=platform, other=backend)
        for file, at, backend, platform in _named_backends(subject)
        if platform and backend in _WITH_ONE_PLATFORM and backends.PLATFORMS.get(platform) != backend
    ]
    if fault := load_fault(subject, about_real_models(subject.symptoms(PLATFORM_AGAINST_BACKEND)), predicted):
        yield fault.error(
            title=f'The config of {fault.model} pairs the backend "{fault["other"]}" with the platform '
            f'"{fault["written"]}" of another',
            explanation="Where both are given, Triton demands that they agree.",
            fix="Keep whichever of backend and platform suits the model's file, and delete the other line.",
        )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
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
        Example(config(backend="pyhton"), expect='Set backend: "python"'),
        Example(
            refusal("Invalid argument: unexpected platform type onnx_model for ranker"),
            expect="Replace that line with a backend: python",
        ),
        Example(config(backend="identity"), expect=None),
        Example(config(extra='platform: "onnxruntime_onnx"', backend="onnxruntime"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from _misspelt_backend(subject)
    yield from _unknown_platform(subject)
    yield from _platform_of_another_backend(subject)
    if fault := ModelFault(about_real_models(subject.symptoms(NO_BACKEND))):
        yield fault.error(
            title=f"Triton finds neither a backend nor a model file in the folder {fault.model}",
            explanation="It takes every subfolder of the repository for a model. This one has no config.pbtxt that "
            "names a backend, and no version folder with a file such as model.onnx or model.py.",
            fix=f"Lay it out as {fault.model}/config.pbtxt, with backend set, and {fault.model}/1/ with the model's "
            "file. If it is not a model, move it out, or point --model-repository at the folder that holds the model "
            "folders.",
        )
    if fault := ModelFault(about_real_models(subject.symptoms(CONFIG_MISSING))):
        yield fault.error(
            title=f"Triton finds no config at {fault['path']}",
            explanation="It takes every subfolder of the repository for a model, and with auto-complete off each needs "
            "a config.pbtxt.",
            fix="Put config.pbtxt beside the version folders, not inside one. For an ONNX or TensorRT model you can "
            "instead drop --disable-auto-complete-config or, before 22.07, pass --strict-model-config=false.",
        )
