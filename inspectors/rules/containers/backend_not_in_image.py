"""A model needs a backend that this Triton image does not hold.

The `-py3` image has the general backends, but neither TensorRT-LLM nor vLLM. The `-trtllm-python-py3`,
`-vllm-python-py3` and `-pyt-python-py3` images each have one backend beside Python. TensorFlow's left after 25.02, and
24.02 has no ONNX Runtime.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import TritonTag, container_of, triton_tag
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.fact import Evidence
from inspectors.facts.topics.containers import Container
from inspectors.facts.units import listed

BACKEND_ABSENT = Message(
    Wording("unable to find backend library for backend '", then=r"(?P<missing>[\w-]+)'"),
    Wording("unable to find 'libtriton_", then=r"(?P<missing>[\w-]+)\.so'"),
    Wording("unable to find backend library 'libtriton_", then=r"(?P<missing>[\w-]+)\.so'"),
    # 23.10 looks for a backend written in Python next, and reports only that.
    Wording("/model.py' for model '", pattern=r"unable to find '(?P<missing>[\w-]+)/model\.py' for model '"),
    Wording("' requires python backend to operate", pattern=r"'(?P<missing>[\w-]+)' requires python backend"),
    runtime="triton",
)

_BACKENDS_BY_FLAVOUR = {
    "py3": ("python", "tensorrt", "onnxruntime", "pytorch", "tensorflow", "openvino", "fil", "dali"),
    "trtllm-python-py3": ("python", "tensorrtllm"),
    "vllm-python-py3": ("python", "vllm"),
    "pyt-python-py3": ("python", "pytorch"),
    "tf2-python-py3": ("python", "tensorflow"),
}
_BACKEND_BY_PLATFORM = {
    "tensorrt_plan": "tensorrt",
    "onnxruntime_onnx": "onnxruntime",
    "pytorch_libtorch": "pytorch",
    "tensorflow_savedmodel": "tensorflow",
    "tensorflow_graphdef": "tensorflow",
    "tensorflow2": "tensorflow",
}
_LAST_WITH_TENSORFLOW = "25.02"
_FIRST_WITH_LLMS = "23.10"


def _files(tag: str, backend: str) -> dict[str, str]:
    run = docker_run("--gpus all", "tritonserver --model-repository=/m", f"nvcr.io/nvidia/tritonserver:{tag}")
    return {"run.sh": run, "m/a/config.pbtxt": f'name: "a"\n{backend}\n'}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _files("24.08-py3", 'backend: "pytorch"')
            | {"server.log": triton_log("Invalid argument: unable to find 'libtriton_pytorch.so' for model 'a'")},
            expect="Remove any mount over /opt/tritonserver/backends",
        ),
        Example(
            _files("24.08-trtllm-python-py3", 'platform: "onnxruntime_onnx"'),
            expect="The Triton image 24.08-trtllm-python-py3 has no onnxruntime backend",
        ),
        Example(_files("24.08-py3", 'backend: "vllm"'), expect="The Triton image 24.08-py3 has no vllm backend"),
        Example(
            _files("25.06-py3", 'backend: "tensorflow"'), expect="The Triton image 25.06-py3 has no tensorflow backend"
        ),
        Example(
            triton_log(
                "Invalid argument: unable to find backend library for backend 'tensorrtllm', try specifying runtime"
            ),
            expect="The Triton image has no tensorrtllm backend",
        ),
        Example(
            triton_log("Invalid argument: unable to find 'libtriton_pytorch.so' for model 'a'"),
            expect="The Triton image has no pytorch backend",
        ),
        Example(
            triton_log("Invalid argument: unable to find 'vllm/model.py' for model 'a', in /opt/backends/vllm"),
            expect="The Triton image has no vllm backend",
        ),
        Example(
            triton_log(
                "Invalid argument: unable to find '/opt/backends/python', 'vllm' requires python backend to operate."
            ),
            expect="The Triton image has no vllm backend",
        ),
        Example(
            triton_log(
                "Invalid argument: unable to find backend library 'libtriton_fil.so' for model 'a', searched: /m"
            ),
            expect="The Triton image has no fil backend",
        ),
        Example(
            triton_log("Invalid argument: unable to find backend library for backend 'own', try specifying runtime"),
            expect="Triton has no backend called own",
        ),
        Example(_files("24.08-py3", 'backend: "onnxruntime"'), expect=None),
        Example(_files("24.08-trtllm-python-py3", 'backend: "python"'), expect=None),
        Example(_files("24.08-py3", 'backend: "own"'), expect=None),
    ],
    sources=[
        "https://github.com/triton-inference-server/server/issues/6708",
        "https://github.com/triton-inference-server/server/issues/6988",
        "https://github.com/triton-inference-server/server/issues/7445",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    tags = {tag for each in subject.records(Container) if (tag := triton_tag(each))}
    tags = {tag for tag in tags if re.fullmatch(r"(?:\w+-python-)?py3", tag.flavour)}
    tag = tags.pop() if len(tags) == 1 else None
    seen = subject.symptoms(BACKEND_ABSENT)
    predicted = _models_without_backend(subject, tag) if tag else []
    missing = {each.details["missing"] for each in seen} | {backend for backend, _ in predicted}
    if not missing:
        return
    wanted = sorted({right for backend in missing if (right := _tag_with(backend, tag.release if tag else None))})
    names = listed(sorted(missing)[:6], "or")
    container = container_of(subject)
    image = container.image if container else None
    own_tag = (image.value or "").rpartition(":")[2] if image else ""
    why = "Each flavour of the image holds only some backends, and a model whose backend is missing does not load."
    if not wanted:
        title, why = f"Triton has no backend called {names}", "None of Triton's images has a backend of that name."
        fix = (
            "Correct backend in config.pbtxt (onnxruntime, pytorch, tensorrt, tensorrtllm, vllm, python), or copy your "
            "own into /opt/tritonserver/backends."
        )
    elif own_tag in wanted:
        title = f"Triton cannot find its {names} backend, which the image {own_tag} comes with"
        fix = "Remove any mount over /opt/tritonserver/backends, and any --backend-directory that points elsewhere."
    else:
        which = f"The Triton image {own_tag}" if own_tag else "The Triton image"
        title = f"{which} has no {names} backend"
        fix = (
            f"Serve these models from the image nvcr.io/nvidia/tritonserver:{listed(wanted)}, in a second container "
            "if others need this one, or build a custom image with all their backends (build.py, compose.py)."
        )
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=title,
        explanation=why,
        fix=fix,
        evidence=[*seen, *(config for _, config in predicted), image and image.evidence],
    )


def _models_without_backend(subject: Subject, tag: TritonTag) -> list[tuple[str, Evidence]]:
    """For each model whose backend the image lacks: that backend, and the model's config."""
    # A backend can be mounted, built into a derived image, or never asked for.
    containers = [each for each in subject.records(Container) if each.image]
    unchanged = all(each.direct and not any("backend" in mount.inside for mount in each.mounts) for each in containers)
    chooses = any(each.name in ("backend_directory", "model_control_mode") for each in subject.settings)
    if tag.flavour not in _BACKENDS_BY_FLAVOUR or not unchanged or chooses or subject.started:
        return []
    found = []
    for model in subject.deployment.models:
        backend = _BACKEND_BY_PLATFORM.get(model.backend or "", model.backend or "")
        if _tag_with(backend, tag.release) and not _holds(tag.release, tag.flavour, backend):
            found.append((backend, model.evidence))
    return found


def _holds(release: str, flavour: str, backend: str) -> bool:
    if backend == "tensorflow" and release > _LAST_WITH_TENSORFLOW:
        return False
    if backend == "onnxruntime" and release == "24.02":
        return False
    return backend in _BACKENDS_BY_FLAVOUR[flavour]


def _tag_with(backend: str, release: str | None) -> str | None:
    """The tag nearest to this release whose image has the backend. None for a backend that no image has."""
    backend = _BACKEND_BY_PLATFORM.get(backend, backend)
    flavour = next((name for name, backends in _BACKENDS_BY_FLAVOUR.items() if backend in backends), None)
    if not flavour:
        return None
    if not release:
        release = "YY.MM"
    elif backend in ("tensorrtllm", "vllm"):
        release = max(release, _FIRST_WITH_LLMS)
    elif not _holds(release, flavour, backend):
        release = _LAST_WITH_TENSORFLOW if backend == "tensorflow" else "24.03"
    return f"{release}-{flavour}"
