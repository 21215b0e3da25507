"""A config's tensors or batch size do not match the model's own file.

The ONNX Runtime, TensorRT, PyTorch and TensorFlow backends compare names, types and shapes. With `max_batch_size`
above 0, Triton puts a batch dimension of -1 before the dims, and the model's first dimension must vary.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, Details, advise
from inspectors.diagnosis.examples.repository import client_error, config, refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.vocabulary import AnySign

SHAPE_DIFFERS = Message(
    Wording(
        "the model expects ",
        pattern=r"(?:(?:model '(?P<model>[^']{1,200}?)(?:_\d+_\d+|_\d+_gpu\d+|_0)?', )?tensor "
        r"'(?P<tensor>[^']{1,200})': )?the model expects \d+ dimensions \(shape (?P<real>\[[-\d, ]{0,200}\])\)(?: +but "
        r"the model configuration specifies \d+ dimensions \((?P<batched>an initial)?[^\[]{1,200}(?P<given>\[[-\d, "
        r"]{0,200}\]))?",
    ),
    runtime="triton",
)
TYPE_DIFFERS = Message(
    Wording(
        "configuration expects datatype ",
        then=r"(?P<given>\w+) for (?:in|out)put '(?P<tensor>[^']+)', model provides (?P<real>\w+)",
    ),
    Wording(
        "unexpected datatype TYPE_",
        pattern=r"unexpected datatype (?P<real>\w+) for (?:inference )?(?:in|out)put '(?P<tensor>[^']+)', expecting "
        r"(?P<given>\w+)",
    ),
    runtime="triton",
)
NAME_UNKNOWN = Message(
    Wording(
        "', allowed inputs are: ",
        pattern=r"""inference (?P<side>input) '(?P<tensor>[^']{1,200})', allowed inputs are: (?P<allowed>[^\"|;\\]*[^\"|;\\ ])""",
    ),
    Wording(
        "', allowed outputs are: ",
        pattern=r"""inference (?P<side>output) '(?P<tensor>[^']{1,200})', allowed outputs are: (?P<allowed>[^\"|;\\]*[^\"|;\\ ])""",
    ),
    runtime="triton",
)
INPUT_COUNT_DIFFERS = Message(
    Wording(
        " inputs, model provides ",
        pattern=r"configuration expects (?P<given>\d+) inputs, model provides (?:at most )?(?P<real>\d+)",
    ),
    runtime="triton",
)
INPUT_UNCONFIGURED = Message(
    Wording("expected configuration for ", then="(?:in|out)put '(?P<tensor>[^']+)' for"), runtime="triton"
)
NAMING_CONVENTION = Message(
    Wording(
        "does not follow ",
        pattern="(?:in|out)put '(?P<tensor>[^']{1,200})' does not follow (?:<name>__<index> )?naming convention",
    ),
    runtime="triton",
)
CANNOT_BATCH = Message(
    Wording(
        "for the model to support batching the shape should have",
        pattern=r"(?:model '(?P<model>[^']{1,200}?)(?:_\d+_\d+|_\d+_gpu\d+|_0)?', )?tensor '(?P<tensor>[^']{1,200})': "
        r"for the model to support batching(?:.{0,200}by the model is (?P<real>\[[-\d, ]{0,200}\]))?",
    ),
    "model does not support batching while non-zero max_batch_size",
    "but the underlying engine doesn't support batching",
    "but model signature does not support batching",
    runtime="triton",
)
OUTPUT_NOT_BATCHED = Message(
    Wording("unexpected shape for output '", then="(?P<tensor>[^']+)', model configuration shape"),
    Wording("failed to split the output tensor '", pattern="output tensor '(?P<tensor>[^']+)'"),
    runtime="triton",
)
INPUT_REFUSED = Message(
    Wording(
        "onnx runtime error 2: ",
        pattern=r"error 2: (?P<problem>Got invalid dimensions|Invalid rank) for input: (?P<tensor>[^\s\\]+)",
    )
)
BATCH_ABOVE_ENGINE = Message(
    Wording(
        "configuration specified max-batch ",
        then=r"(?P<size>\d+) but TensorRT engine only supports max-batch (?P<most>\d+)",
    ),
    runtime="triton",
)
OUTSIDE_PROFILE = Message(
    Wording(
        " invalid shape for input '",
        pattern=r"(?P<source>request specifies|model configuration specified) invalid shape for input "
        r"'(?P<tensor>[^']+)'.{0,300}?dimension (?P<axis>\d+) to be between (?P<least>\d+) and (?P<most>\d+) but "
        r"received (?P<size>\d+)",
    ),
    runtime="triton",
)

_AUTO = "For an ONNX or TensorRT model, Triton fills in the tensors itself if you delete them."
_ADVICE: dict[AnySign, Advice] = {
    SHAPE_DIFFERS: Advice(
        (
            "{model} has the shape {real} for {tensor}, but its config makes it {given}",
            "{model} has the shape {real} for {tensor}, which its config does not match",
        ),
        (
            "With max_batch_size above 0, Triton adds the batch dimension, -1, before the dims{batched_note}",
            "The dims in config.pbtxt must be the model's own, with -1 only where the model's size varies.",
        ),
        (
            "Set dims: {inner} for {tensor}, without the batch dimension. Or set max_batch_size: 0 and dims: {real}.",
            "Set max_batch_size: 0 and dims: {full} for {tensor}, with whole shapes for the others too. To batch, "
            "export the model again with a dynamic first axis.",
            "Set dims: {exact} for {tensor} in config.pbtxt.",
            "It is a scalar: set dims: [ 1 ] with reshape: { shape: [ ] }, or export it again with the shape [1].",
        ),
    ),
    CANNOT_BATCH: Advice(
        (
            "The config of {model} sets max_batch_size, but {tensor} has the fixed shape {real}",
            "The config of {model} sets max_batch_size, but the model has no dynamic batch dimension",
        ),
        "Triton can batch only when the first dimension of every input and output is -1.",
        "Set max_batch_size: 0, give each tensor its whole shape in dims, and delete dynamic_batching. To batch, "
        "export the model again with a dynamic first axis.",
    ),
    OUTPUT_NOT_BATCHED: Advice(
        "{model} returns {tensor} in a shape that does not match its config",
        "With max_batch_size above 0, Triton splits each output along its first dimension, which must be the batch.",
        "Make the model return the batch dimension first, and correct dims. If it cannot, set max_batch_size: 0 and "
        "write whole shapes.",
    ),
    INPUT_REFUSED: Advice(
        "The ONNX model refuses the shape of {tensor}, which its config lets through",
        "The config's dims or reshape allow more than the exported graph does.",
        "Send the shape that the model was exported with, or export it again with those axes in dynamic_axes.",
    ),
    BATCH_ABOVE_ENGINE: Advice(
        "The config of {model} has max_batch_size {size}, but its TensorRT engine was built for {most}",
        "The largest batch is fixed by the engine's optimisation profile.",
        "Set max_batch_size to {most} or less, or rebuild the engine with a batch of {size} in --maxShapes.",
    ),
    OUTSIDE_PROFILE: Advice(
        "Dimension {axis} of {tensor} is {size}, but the TensorRT engine takes {least} to {most}",
        "Its optimisation profile fixes the range of each dimension. Dimension 0 is the batch, which must reach from 1 "
        "to max_batch_size.",
        "Keep it from {least} to {most} in the config and the requests, or rebuild the engine with wider --minShapes "
        "and --maxShapes.",
    ),
    TYPE_DIFFERS: Advice(
        "The data type of {tensor} is {real} in {model} itself, but {given} in its config",
        "Triton converts nothing. An engine built with FP16 or INT8 inside usually keeps FP32 inputs and outputs, and "
        "TensorRT 8 turns INT64 into INT32.",
        "Set data_type: {real} for {tensor} in config.pbtxt, and send that type.",
    ),
    NAME_UNKNOWN: Advice(
        "The config of {model} names the {side} {tensor}, which the model does not have",
        "The names must be those inside the model's file, which are: {allowed}.",
        f"Rename it in config.pbtxt to the model's own name, and in the clients. {_AUTO}",
    ),
    INPUT_COUNT_DIFFERS: Advice(
        "The config of {model} lists {given} inputs, but the model has {real}",
        "The config must list the model's inputs, no more and no fewer. An export drops those that it finds unused.",
        f"List exactly the model's {{real}} inputs in config.pbtxt. {_AUTO}",
    ),
    INPUT_UNCONFIGURED: Advice(
        "The config of {model} leaves out {tensor}, which the engine has",
        "The TensorRT backend needs an entry for every tensor of the engine.",
        f"Add {{tensor}} to config.pbtxt. {_AUTO}",
    ),
    NAMING_CONVENTION: Advice(
        "The name {tensor} does not follow the PyTorch backend's naming convention",
        "TorchScript keeps no tensor names, so Triton goes by an index after two underscores.",
        "Name the tensors INPUT__0, INPUT__1 and OUTPUT__0 and so on in config.pbtxt, in the order of forward().",
    ),
}


def _shapes(details: Details) -> Details:
    """The dims that would match the model."""
    sizes = re.findall(r"-?\d+", details.get("real", ""))
    if not sizes:
        return {}
    whole = f"[ {', '.join(sizes)} ]"
    if "batched" not in details:
        return {"exact": whole}
    if sizes[0] != "-1":
        return {"batched_note": ", but the model's first dimension is fixed.", "full": whole}
    inner = f"[ {', '.join(sizes[1:])} ]" if sizes[1:] else "[ 1 ] with reshape: { shape: [ ] }"
    return {"batched_note": ".", "inner": inner}


def _named(details: Details) -> Details:
    """A report often quotes the shapes alone."""
    return {"tensor": details.get("tensor", "one tensor")} if "real" in details else {}


def _shape_error(real: str) -> str:
    return refusal(
        f"Invalid argument: model 'ranker', tensor 'X': the model expects 2 dimensions (shape [{real}]) but the model "
        "configuration specifies 3 dimensions (an initial batch dimension because max_batch_size > 0 followed by the "
        "explicit tensor shape, making complete shape [-1,1,4])"
    )


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_shape_error("-1,4"), expect="ranker has the shape [-1,4] for X, but its config makes it [-1,1,4]"),
        Example(
            _shape_error("1,4").replace(" but", "  but"),
            expect="ranker has the shape [1,4] for X, but its config makes it [-1,1,4]",
        ),
        Example(
            refusal("Invalid argument: unexpected inference input 'X', allowed inputs are: ids, mask"),
            expect="The config of ranker names the input X, which the model does not have",
        ),
        Example(
            refusal(
                "Invalid argument: configuration expects datatype TYPE_INT32 for input 'X', model provides TYPE_INT64"
            ),
            expect="The data type of X is TYPE_INT64 in ranker itself",
        ),
        Example(
            refusal(
                "Invalid argument: unable to load model 'ranker', configuration expects 2 inputs, model provides 3"
            ),
            expect="The config of ranker lists 2 inputs, but the model has 3",
        ),
        Example(
            refusal("Internal: configuration specified max-batch 8 but TensorRT engine only supports max-batch 1"),
            expect="The config of ranker has max_batch_size 8",
        ),
        Example(
            client_error("onnx runtime error 2: Got invalid dimensions for input: X for the following indices"),
            expect="The ONNX model refuses the shape of X, which its config lets through",
        ),
        Example(
            refusal("Internal: input 'X' does not follow <name>__<index> naming convention."),
            expect="The name X does not follow the PyTorch backend's naming convention",
        ),
        Example(
            client_error(
                "request specifies invalid shape for input 'X' for ranker_0. Error details: model expected the shape "
                "of dimension 1 to be between 1 and 128 but received 200"
            ),
            expect="Dimension 1 of X is 200, but the TensorRT engine takes 1 to 128",
        ),
        Example(
            config(backend="onnxruntime")
            | {"ask.log": client_error("unexpected inference input 'Z' for model 'ranker'")},
            expect=None,
        ),
    ],
    sources=["https://github.com/triton-inference-server/server/issues/4194"],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE, lambda details: _named(details) | _shapes(details))
