"""A Python package that the server imports is not installed.

It is an optional dependency, one that the model's own code needs, or it was installed for another interpreter.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.imports import distribution
from inspectors.diagnosis.context.machine import package
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.environment import EnvSign

_TENSORRT_PARTS = {"tensorrt_bindings": "bindings", "tensorrt_libs": "libs"}


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "ModuleNotFoundError: No module named 'flashinfer'",
        "/usr/bin/python3: No module named sglang",
        "ImportError: This modeling file requires the following packages that were not found in your environment: "
        "timm.",
        "ImportError: Please install vllm[audio] for audio support",
    ],
    silent=["ValueError: x\nWARNING optional part left out: ModuleNotFoundError: No module named 'deep_ep'"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    found = stopped_by(subject, EnvSign.MODULE_MISSING)
    if not (seen := [each for each in found if "." not in each.details["python_module"]]):
        return
    module = seen[0].details["python_module"]
    name = distribution(module)
    listed_too = package(subject, name)
    if part := _TENSORRT_PARTS.get(module):
        yield Alarm(
            ERROR,
            CERTAIN,
            f"The tensorrt package is installed without its {part}",
            "It only points to two other wheels, which pip did not get. The wheel that is named like the module is an "
            "old one, of TensorRT 8.",
            f"Install tensorrt-cu12-{part} (cu13 for CUDA 13) at the version of tensorrt, with --extra-index-url "
            "https://pypi.nvidia.com.",
            seen,
        )
        return
    if packed := subject.settings.get("EXECUTION_ENV_PATH", Origin.PARAMETER):
        yield Alarm(
            ERROR,
            CERTAIN,
            f"The Python module {module} is not found, though a model brings its own environment",
            "Such a model sees only that environment, and only if its Python version is the image's. Packing leaves "
            "out what pip found in ~/.local. Other models do not see it at all.",
            f'Run PYTHONNOUSERSITE=True pip install "{name}" in the environment, pack it again, and set '
            "EXECUTION_ENV_PATH to $$TRITON_MODEL_DIRECTORY/NAME.tar.gz in each model that needs it.",
            [*seen, packed],
        )
        return
    yield Alarm(
        ERROR,
        CERTAIN,
        f"The Python module {module} is not installed where the server runs",
        f"The package list has {name} {listed_too.version}, so the server runs under another Python environment."
        if listed_too
        else "It is missing from this image or environment, or was installed for another Python interpreter.",
        f'Install it with the server\'s own interpreter: python3 -m pip install "{name}". With a container, add that '
        "to the image. If it is your own code, put its folder on PYTHONPATH.",
        [*seen, listed_too.evidence if listed_too else None],
    )
