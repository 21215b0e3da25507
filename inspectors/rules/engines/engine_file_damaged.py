"""The file is not a whole TensorRT engine.

It was cut off by a full disk or an interrupted copy, is a Git LFS pointer, or is another format under an engine's
name. Some exporters put their own metadata before the engine, and a far older TensorRT wrote another header.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, error, rule

FILE_DAMAGED = Message(
    "Magic tag does not match",
    "header.magicTag == kEXPECTED_MAGIC_TAG",
    "header.size == blobSize",
    "Size specified in header does not match archive size",
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            triton_log("Serialization assertion magicTagRead == kMAGIC_TAG failed.Magic tag does not match"),
            expect="The file is not a whole engine of this TensorRT version",
        ),
        Example(triton_log("Serialization assertion failed.Version tag does not match"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if found := fault(subject, FILE_DAMAGED):
        yield error(
            certainty=LIKELY,
            title="The file is not a whole engine of this TensorRT version",
            explanation="Its header is wrong. It is cut off, is a Git LFS pointer or an ONNX file, has an exporter's "
            "metadata in front, or comes from a very different TensorRT version.",
            fix="Compare its size with the original's. Rebuild it in the container that serves it, with trtllm-build "
            "or with trtexec --saveEngine, and copy it again.",
            evidence=found.seen,
        )
