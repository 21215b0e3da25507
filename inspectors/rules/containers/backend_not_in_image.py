"""A model needs a backend that this Triton image does not hold.

The `-py3` image has the general backends, but neither TensorRT-LLM nor vLLM. The `-trtllm-python-py3`,
`-vllm-python-py3` and `-pyt-python-py3` images each have one backend beside Python. TensorFlow's left after 25.02, and
24.02 has no ONNX Runtime.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.topics.containers import (
    ContainerSign,
)
from inspectors.facts.units import listed

BACKEND_ABSENT = Message(
    Wording("unable to find backend library for backend '", then=r"(?P<missing>[\w-]+)'"),
    Wording("unable to find 'libtriton_", then=r"(?P<missing>[\w-]+)\.so'"),
    Wording("unable to find backend library 'libtriton_", then=r"(?P<missing>[\w-]+)\.so'"),
    # 23.10 looks for a backend written in Python next, and reports only that.
    Wording("/model.py' for model '", pattern=r"unable to find '(?P<missing>[\w-]+)/model\.py' for model '"),
    Wording("' requires python backend to operate", pattern=r"'(?P<missing>[\w-]+)' requires python backend"),
    runtime="triton",
    sign=ContainerSign.BACKEND_ABSENT,
)


def _files(tag: str, backend: str) -> dict[str, str]:
    run = docker_run("--gpus all", "tritonserver --model-repository=/m", f"nvcr.io/nvidia/tritonserver:{tag}")
    return {"run.sh": run, "m/a/config.pbtxt": f'name: "a"\n{backend}\n'}


@rule(
    Scope.DEPLOYMENT,
    examples=[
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
    if not (found := subject.symptoms(ContainerSign.BACKEND_ABSENT)):
        return
    tags = {each.details["missing"]: each.details["tag"] for each in found if "tag" in each.details}
    container, wanted = container_of(subject), sorted(set(filter(None, tags.values())))
    image = container.image if container else None
    names = listed(sorted(tags)[:6], "or")
    own = (image.value or "").rpartition(":")[2] if image else ""
    if not wanted:
        title, why = f"Triton has no backend called {names}", "None of Triton's images has a backend of that name."
        fix = (
            "Correct backend in config.pbtxt (onnxruntime, pytorch, tensorrt, tensorrtllm, vllm, python), or copy your "
            "own into /opt/tritonserver/backends."
        )
    else:
        title = f"The Triton image{f' {own}' if own else ''} has no {names} backend"
        why = "Each flavour of the image holds only some backends, and a model whose backend is missing does not load."
        fix = (
            f"Serve these models from the image nvcr.io/nvidia/tritonserver:{listed(wanted)}, in a second container "
            "if others need this one, or build a custom image with all their backends (build.py, compose.py)."
        )
        if own in wanted:
            title = f"Triton cannot find its {names} backend, which the image {own} comes with"
            fix = "Remove any mount over /opt/tritonserver/backends, and any --backend-directory that points elsewhere."
    yield error(
        certainty=CERTAIN if found[0].logged else LIKELY,
        title=title,
        explanation=why,
        fix=fix,
        evidence=[*found, image and image.evidence],
    )
