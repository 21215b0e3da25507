"""A Python model imports an LLM runtime that this flavour of the Triton image does not hold.

Only the `-trtllm-python-py3` image has the `tensorrt_llm` package, and only `-vllm-python-py3` has `vllm`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of, triton_tag
from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, error, rule

_FLAVOURS = {"tensorrt_llm": "trtllm-python-py3", "vllm": "vllm-python-py3"}
_FAILED = triton_log("Failed to initialize Python stub: ModuleNotFoundError: No module named 'tensorrt_llm'")


def _run(flavour: str) -> str:
    return docker_run(
        "--gpus all", "tritonserver --model-repository=/opt/m", f"nvcr.io/nvidia/tritonserver:24.08-{flavour}"
    )


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_run("py3") + _FAILED, expect="The Triton image 24.08-py3 does not have the Python package"),
        Example(_run("trtllm-python-py3") + _FAILED, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    container = container_of(subject)
    image = container.image if container else None
    if not image or not (tag := triton_tag(container)) or not tag.flavour.endswith("py3"):
        return
    for package, flavour in _FLAVOURS.items():
        if tag.flavour != flavour and (seen := failures_matching(subject, f"No module named '{package}'")):
            yield error(
                title=f"The Triton image {tag.release}-{tag.flavour} does not have the Python package {package}",
                explanation="Each LLM runtime comes in an image of its own, and packages on the host are not seen in a "
                "container.",
                fix=f"Use the image nvcr.io/nvidia/tritonserver:{tag.release}-{flavour}, or install {package} in an "
                "image built from this one.",
                evidence=[*seen, image.evidence],
                folds=seen,
            )
