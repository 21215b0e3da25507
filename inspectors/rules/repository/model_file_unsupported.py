"""A backend cannot run a model's file: it is too new, of another format, or uses what the backend lacks.

Each Triton release carries one ONNX Runtime and one LibTorch, whatever is installed with pip.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.vocabulary import AnySign

IR_TOO_NEW = Message(
    Wording(
        "Unsupported model IR version: ", pattern=r"IR version: (?P<real>\d+), max supported IR version: ?(?P<most>\d+)"
    ),
    "Unknown model file format version",
)
OPSET_TOO_NEW = Message(
    Wording(
        "is under development and support for this is limited",
        pattern=r"Opset (?P<real>\d+) is under development(?:.{0,400}?is till opset (?P<most>\d+))?",
    )
)
NOT_ONNX = Message(Wording("Protobuf parsing failed", pattern="onnx runtime error 7.{0,600}Protobuf parsing failed"))
NOT_TORCHSCRIPT = Message(
    Wording("constants.pkl", pattern=r"(?:failed locating file|file not found:) \S{0,200}constants\.pkl")
)
ARCHIVE_DAMAGED = Message(
    Wording(
        "': PytorchStreamReader failed reading zip archive",
        pattern="failed to load model '[^']{1,200}': PytorchStreamReader",
    ),
    runtime="triton",
)
OPERATOR_UNKNOWN = Message(
    Wording("NodeDef mentions attr '", pattern=r"not in Op<name=(?P<operator>\w+)"),
    Wording("Op type not registered '", pattern=r"not registered '(?P<operator>\w+)'"),
    Wording("Unknown builtin op: ", then=r"(?P<operator>\w+::\w+)"),
    Wording(
        "Could not find an implementation for ",
        pattern=r"onnx runtime error 9.{0,40}implementation for (?:the node )?(?P<operator>[\w:()/.]+)",
    ),
    Wording(
        " is not a registered function/op", pattern=r"(?P<operator>[\w:.]{1,100})(?:\(-?\d+\))? is not a registered"
    ),
)
DEVICE_FIXED = Message(
    Wording("PyTorch execute failure: ", then=".*Expected all tensors to be on the same"), runtime="triton"
)
OUTPUT_NOT_TENSOR = Message(
    Wording("must be of type Tensor", pattern=r"output (?:'[^']*' |at index \d+ )?must be of type Tensor"),
    "PyTorch execute failure: isTensor()",
    "PyTorch execute failure: Expected Tensor but got ",
    runtime="triton",
)

_NEWER = "Or move to a newer Triton image; installing a package with pip does not change the backend."
_ADVICE: dict[AnySign, Advice] = {
    IR_TOO_NEW: Advice(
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
    OPSET_TOO_NEW: Advice(
        "The ONNX file of {model} uses opset {real}, which this ONNX Runtime does not support",
        "It was exported for a newer runtime than the server's.",
        (f"Export it again with opset_version={{most}}. {_NEWER}", f"Export it again with a lower opset. {_NEWER}"),
    ),
    NOT_ONNX: Advice(
        "The file of {model} is not a valid ONNX model",
        "It is usually a Git LFS pointer of about 130 bytes, or a download that was cut short.",
        "Check its size, then run git lfs pull or copy it again.",
    ),
    NOT_TORCHSCRIPT: Advice(
        "The file of {model} is a checkpoint from torch.save, not TorchScript",
        "The PyTorch backend loads only TorchScript, which holds the code as well as the weights.",
        "Export it with torch.jit.trace or torch.jit.script, and save that as model.pt. Or serve it with the Python "
        "backend.",
    ),
    ARCHIVE_DAMAGED: Advice(
        "The file of {model} is not a whole TorchScript archive",
        "It is cut short, a Git LFS pointer, or in another format.",
        "Check its size and copy it again, or export it with torch.jit.trace and torch.jit.save.",
    ),
    OPERATOR_UNKNOWN: Advice(
        "{model} uses the operator {operator}, which the backend does not have",
        "It was exported by a newer framework than the server's, or the operator comes from an extension.",
        "Export it with the framework version of the Triton image, or move to a newer image. Load an extension's "
        "library with LD_PRELOAD, or for ONNX with op_library_filename.",
    ),
    DEVICE_FIXED: Advice(
        "The TorchScript of {model} has tensors fixed to another device than the one it runs on",
        "Tracing records the device of each tensor that the code creates, such as cpu or cuda:0.",
        "Trace it on the device that it is served on and pin instance_group to that one, or use torch.jit.script.",
    ),
    OUTPUT_NOT_TENSOR: Advice(
        "{model} returns something other than tensors",
        "The PyTorch backend takes a tensor or a flat tuple of tensors, and no dictionary or nested list.",
        "Wrap the model so that forward() returns a tuple of tensors, and export it again.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            refusal("Internal: onnx runtime error 1: Unsupported model IR version: 10, max supported IR version: 9"),
            expect="The ONNX file of ranker has IR version 10",
        ),
        Example(
            refusal(
                "Internal: Opset 21 is under development and support for this is limited. ai.onnx is till opset 20."
            ),
            expect="The ONNX file of ranker uses opset 21",
        ),
        Example(
            refusal(
                "Internal: onnx runtime error 7: Load model from /models/ranker/1/model.onnx failed:Protobuf parsing "
                "failed."
            ),
            expect="The file of ranker is not a valid ONNX model",
        ),
        Example(
            refusal("Internal: PytorchStreamReader failed locating file constants.pkl: file not found"),
            expect="The file of ranker is a checkpoint from torch.save, not TorchScript",
        ),
        Example(
            refusal("Internal: Unknown builtin op: torchvision::nms."),
            expect="ranker uses the operator torchvision::nms",
        ),
        Example(refusal("Internal: onnx runtime error 6: Exception during initialization"), expect=None),
    ],
    sources=["https://github.com/triton-inference-server/server/issues/8001"],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
