"""The model's files are sound, and a library will not fetch or open them here.

The causes are pickled weights, a file system without mmap, a proxy address and an old safetensors.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.model_files import FileSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "safetensors_rust.SafetensorError: framework paddle is invalid",
        "OSError: No such device (os error 19)",
    ],
    silent=[
        "_pickle.UnpicklingError: Weights only load failed. Unsupported operand 118",
    ],
    sources=["https://github.com/PaddlePaddle/PaddleOCR/issues/16913"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FileSign.LOAD_REFUSED)
