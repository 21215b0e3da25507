"""What is known of the packages that a server imports."""

import re

from inspectors.diagnosis.context.machine import package
from inspectors.diagnosis.rule import Subject
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.host import Package
from inspectors.facts.versions import Span
from inspectors.runtimes import all_runtimes

_DISTRIBUTIONS = {
    "PIL": "pillow",
    "cv2": "opencv-python-headless",
    "distutils": "setuptools",
    "fastdeploy": "fastdeploy-gpu",
    "flashinfer": "flashinfer-python",
    "google": "protobuf",
    "cuda": "cuda-python",
    "modelopt": "nvidia-modelopt",
    "paddle": "paddlepaddle-gpu",
    "pkg_resources": "setuptools<81",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
    "zmq": "pyzmq",
}


def distribution(module: str) -> str:
    """The name to install a module by."""
    top = module.partition(".")[0]
    return _DISTRIBUTIONS.get(top, top.replace("_", "-"))


def is_runtime(module: str) -> bool:
    own = (runtime.shipping.packages for runtime in all_runtimes().values())
    return any(module == packages[0].replace("-", "_") for packages in own if packages)


def on_torch(subject: Subject) -> list[tuple[Package, str | None]]:
    """The installed runtimes that use PyTorch, each with the release that its wheel is compiled against."""
    found = []
    for shipping in (runtime.shipping for runtime in all_runtimes().values()):
        if shipping.torch is not None and (installed := package(subject, shipping.packages[0])):
            pins = shipping.torch.items() if re.fullmatch(r"[\d.]+(?:post\d)?", installed.version) else ()
            found.append(
                (installed, next((pin for span, pin in pins if span.covers(Span.of(installed.version))), None))
            )
    return found


def shadowed(symptom: Symptom) -> bool:
    """Whether a failed import shows that a folder or a script was found in place of the runtime's package."""
    module, place = symptom.details.get("python_module", ""), symptom.details.get("location", "-packages")
    if any(module.startswith(runtime.shipping.compiled) for runtime in all_runtimes().values()):
        return True
    if is_runtime(module.partition(".")[0]) and "is not a package" in symptom.evidence.text:
        return True
    return is_runtime(module) and (place == "unknown location" or place.endswith(f"{module}.py"))
