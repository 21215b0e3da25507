"""The file is not a whole TensorRT engine.

It was cut off by a full disk or an interrupted copy, is a Git LFS pointer, or is another format under an engine's
name. Some exporters put their own metadata before the engine, and a far older TensorRT wrote another header.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign


@rule(
    Scope.DEPLOYMENT,
    fires=[triton_log("Serialization assertion magicTagRead == kMAGIC_TAG failed.Magic tag does not match")],
    silent=[triton_log("Serialization assertion failed.Version tag does not match")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if found := fault(subject, EngineSign.FILE_DAMAGED):
        yield Alarm(
            ERROR,
            LIKELY,
            "The file is not a whole engine of this TensorRT version",
            "Its header is wrong. It is cut off, is a Git LFS pointer or an ONNX file, has an exporter's metadata in "
            "front, or comes from a very different TensorRT version.",
            "Compare its size with the original's. Rebuild it in the container that serves it, with trtllm-build or "
            "with trtexec --saveEngine, and copy it again.",
            found.seen,
        )
