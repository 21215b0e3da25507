"""The model's files are sound, and a library will not fetch or open them here.

The causes are pickled weights, a file system without mmap, a proxy address and an old safetensors.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.model_files import FileSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "safetensors_rust.SafetensorError: framework paddle is invalid",
            expect="The installed safetensors cannot load tensors for Paddle",
        ),
        Example(
            "OSError: No such device (os error 19)",
            expect="The weights are on a file system that cannot map files into memory",
        ),
        Example("_pickle.UnpicklingError: Weights only load failed. Unsupported operand 118", expect=None),
    ],
    sources=["https://github.com/PaddlePaddle/PaddleOCR/issues/16913"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FileSign.LOAD_REFUSED)
