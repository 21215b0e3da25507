"""A backend cannot run a model's file: it is too new, of another format, or uses what the backend lacks.

Each Triton release carries one ONNX Runtime and one LibTorch, whatever is installed with pip.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.repository import ModelFileSign
from inspectors.facts.vocabulary import AnySign

_NEWER = "Or move to a newer Triton image; installing a package with pip does not change the backend."
_ADVICE: dict[AnySign, Advice] = {
    ModelFileSign.IR_TOO_NEW: Advice(
        (
            "The ONNX file of {model} has IR version {real}, but this ONNX Runtime reads up to {most}",
            "The ONNX file of {model} has an IR version that is too new for this ONNX Runtime",
        ),
        "It was saved by an onnx package that is newer than the server's runtime.",
        (
            f"Set model.ir_version = {{most}} with the onnx package and save it, or export with an older onnx. "
            f"{_NEWER}",
            f"Export it again with an older onnx package. {_NEWER}",
        ),
    ),
    ModelFileSign.OPSET_TOO_NEW: Advice(
        "The ONNX file of {model} uses opset {real}, which this ONNX Runtime does not support",
        "It was exported for a newer runtime than the server's.",
        (f"Export it again with opset_version={{most}}. {_NEWER}", f"Export it again with a lower opset. {_NEWER}"),
    ),
    ModelFileSign.NOT_ONNX: Advice(
        "The file of {model} is not a valid ONNX model",
        "It is usually a Git LFS pointer of about 130 bytes, or a download that was cut short.",
        "Check its size, then run git lfs pull or copy it again.",
    ),
    ModelFileSign.NOT_TORCHSCRIPT: Advice(
        "The file of {model} is a checkpoint from torch.save, not TorchScript",
        "The PyTorch backend loads only TorchScript, which holds the code as well as the weights.",
        "Export it with torch.jit.trace or torch.jit.script, and save that as model.pt. Or serve it with the Python "
        "backend.",
    ),
    ModelFileSign.ARCHIVE_DAMAGED: Advice(
        "The file of {model} is not a whole TorchScript archive",
        "It is cut short, a Git LFS pointer, or in another format.",
        "Check its size and copy it again, or export it with torch.jit.trace and torch.jit.save.",
    ),
    ModelFileSign.OPERATOR_UNKNOWN: Advice(
        "{model} uses the operator {operator}, which the backend does not have",
        "It was exported by a newer framework than the server's, or the operator comes from an extension.",
        "Export it with the framework version of the Triton image, or move to a newer image. Load an extension's "
        "library with LD_PRELOAD, or for ONNX with op_library_filename.",
    ),
    ModelFileSign.DEVICE_FIXED: Advice(
        "The TorchScript of {model} has tensors fixed to another device than the one it runs on",
        "Tracing records the device of each tensor that the code creates, such as cpu or cuda:0.",
        "Trace it on the device that it is served on and pin instance_group to that one, or use torch.jit.script.",
    ),
    ModelFileSign.OUTPUT_NOT_TENSOR: Advice(
        "{model} returns something other than tensors",
        "The PyTorch backend takes a tensor or a flat tuple of tensors, and no dictionary or nested list.",
        "Wrap the model so that forward() returns a tuple of tensors, and export it again.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    fires=[
        refusal("Internal: onnx runtime error 1: Unsupported model IR version: 10, max supported IR version: 9"),
        refusal("Internal: Opset 21 is under development and support for this is limited. ai.onnx is till opset 20."),
        refusal(
            "Internal: onnx runtime error 7: Load model from /models/ranker/1/model.onnx failed:Protobuf parsing "
            "failed."
        ),
        refusal("Internal: PytorchStreamReader failed locating file constants.pkl: file not found"),
        refusal("Internal: Unknown builtin op: torchvision::nms."),
    ],
    silent=[refusal("Internal: onnx runtime error 6: Exception during initialization")],
    sources=["https://github.com/triton-inference-server/server/issues/8001"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    yield from advise(subject, _ADVICE)
