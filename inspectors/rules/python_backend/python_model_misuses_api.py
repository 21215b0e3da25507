"""A Python model does not keep to the backend's interface.

A model.py has a class `TritonPythonModel` with `execute`. That returns one response for each request, or, in a
decoupled model, sends its responses and returns nothing.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import client_error, refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.vocabulary import AnySign

CLASS_MISSING = Message("has no attribute 'TritonPythonModel'", runtime="triton")
EXECUTE_MISSING = Message("does not implement `execute` method", runtime="triton")
RESPONSE_COUNT = Message("Number of InferenceResponse objects do not match the number of ", runtime="triton")
RETURN_TYPE = Message(
    " in the execute return, found type ", "object in the execute function return list, found type", runtime="triton"
)
DECOUPLED_RETURNS = Message("decoupled mode and the execute function must return None", runtime="triton")
SENDER_NOT_DECOUPLED = Message(
    "Non-decoupled model cannot send ", "'get_response_sender' function must be called only when", runtime="triton"
)
CALL_NOT_DECOUPLED = Message(
    Wording(
        "The current BLS request call doesn't support models using the decoupled",
        pattern=r"(?:Model (?P<step>\S{1,200}) is using the decoupled\. )?The current BLS",
    ),
    runtime="triton",
)
CALL_OUTSIDE_EXECUTE = Message("BLS is only supported during the 'execute' function", runtime="triton")
TENSOR_ON_GPU = Message("Tensor is stored in GPU and cannot be converted to NumPy", runtime="triton")
TENSOR_ABSENT = Message("'NoneType' object has no attribute 'as_numpy'", runtime="triton")
CLASS_IMPORTED_EARLY = Message(
    Wording(
        "' from 'triton_python_backend_utils'",
        pattern=r"cannot import name '(?P<name>\w+)' from 'triton_python_backend_utils'",
    ),
    runtime="triton",
)
RESPONSE_ARGUMENTS = Message("1. c_python_backend_utils.InferenceResponse(", runtime="triton")
TENSOR_ARGUMENTS = Message("1. c_python_backend_utils.Tensor(", "NumPy dtype is not supported", runtime="triton")
TENSOR_NOT_CONTIGUOUS = Message("DLPack tensor is not contiguous", runtime="triton")
TENSOR_TYPE_NOT_CONVERTIBLE = Message(
    "Tensor dtype is BF16 and cannot be converted to NumPy",
    "DLPack does not have support for string tensors",
    "TYPE_BYTES tensors cannot be converted to DLPack",
    runtime="triton",
)
TENSOR_IS_NONE = Message(
    "Output tensor for inference response should not be empty",
    Wording("Input tensor for request with id '", pattern="' should not be empty"),
    runtime="triton",
)
SENDER_CLOSED = Message("Response sender has been closed", runtime="triton")
AUTO_COMPLETE_RETURN = Message("must return a valid pb.ModelConfig object", runtime="triton")

_ADVICE: dict[AnySign, Advice] = {
    CLASS_MISSING: Advice(
        "The model.py of {model} has no class TritonPythonModel",
        "The backend looks for a class of exactly that name.",
        "Name the class TritonPythonModel, at the top level of model.py.",
    ),
    EXECUTE_MISSING: Advice(
        "The TritonPythonModel of {model} has no execute method",
        "It is the one method that the backend requires.",
        "Add execute(self, requests), indented inside the class.",
    ),
    RESPONSE_COUNT: Advice(
        "execute() of {model} does not return one response for each request",
        "Batching hands it several requests at once, so this often shows only under load.",
        "Append one InferenceResponse for every request, in order, and return the list after the loop.",
    ),
    RETURN_TYPE: Advice(
        "execute() of {model} does not return a list of InferenceResponse objects",
        "Only a decoupled model may send its responses itself and return nothing.",
        "Return a list with one pb_utils.InferenceResponse for each request. If it uses response senders, set "
        "model_transaction_policy { decoupled: true }.",
    ),
    DECOUPLED_RETURNS: Advice(
        "{model} is decoupled, but its execute() returns responses",
        "A decoupled model has to send them, and return nothing.",
        "Send each through request.get_response_sender(), the last with TRITONSERVER_RESPONSE_COMPLETE_FINAL. Or set "
        "decoupled: false.",
    ),
    SENDER_NOT_DECOUPLED: Advice(
        "{model} streams responses, but is not decoupled",
        "Any other model sends exactly one response to a request.",
        "Set model_transaction_policy { decoupled: true } in its config.pbtxt, and call it over a stream.",
    ),
    CALL_NOT_DECOUPLED: Advice(
        (
            "A BLS model calls the decoupled model {step} as a plain one",
            "A BLS model calls a decoupled model as a plain one",
        ),
        "A plain exec() expects exactly one response.",
        "Call exec(decoupled=True) and iterate over the responses. With ready-made BLS models, set decoupled to the "
        "same value in both configs.",
    ),
    CALL_OUTSIDE_EXECUTE: Advice(
        "{model} makes a BLS call outside execute()",
        "Other models cannot be called while it is loading or unloading.",
        "Move the call from initialize() into execute().",
    ),
    TENSOR_ON_GPU: Advice(
        "{model} calls as_numpy() on a tensor that is on the GPU",
        "A BLS call leaves its outputs where the called model made them.",
        "Use torch.from_dlpack(tensor.to_dlpack()).cpu(), or ask for CPU outputs with "
        "preferred_memory=pb_utils.PreferredMemory(pb_utils.TRITONSERVER_MEMORY_CPU, 0).",
    ),
    TENSOR_ABSENT: Advice(
        "Python code calls as_numpy() on a tensor that is not there",
        "Looking a tensor up by name gives nothing when the name is not in the request or the response.",
        "Use the exact name from config.pbtxt in model.py, and test optional inputs before use. After a BLS call, "
        "check has_error() first.",
    ),
    CLASS_IMPORTED_EARLY: Advice(
        "A model.py imports {name} by name from triton_python_backend_utils",
        "The backend adds its classes to that module only after it has imported model.py.",
        "Write import triton_python_backend_utils as pb_utils, and use pb_utils.{name} inside the methods. Put it in "
        "quotes in a type annotation.",
    ),
    RESPONSE_ARGUMENTS: Advice(
        "{model} makes an InferenceResponse with arguments of the wrong type",
        "It takes a list of pb_utils.Tensor, which older releases want even beside an error.",
        "Write InferenceResponse(output_tensors=[...]), or output_tensors=[] with error=pb_utils.TritonError(text).",
    ),
    TENSOR_ARGUMENTS: Advice(
        "{model} makes a pb_utils.Tensor from something other than a NumPy array of a type that Triton has",
        "Lists, Python strings, PyTorch tensors and NumPy's own str type are refused.",
        "Pass np.array(value, dtype=...), with dtype=object for text. For PyTorch, use Tensor.from_dlpack.",
    ),
    TENSOR_NOT_CONTIGUOUS: Advice(
        "{model} hands Triton a tensor that is not contiguous",
        "A slice, transpose or permute leaves gaps in memory, which DLPack tensors may not have here.",
        "Call .contiguous() on it before to_dlpack().",
    ),
    TENSOR_TYPE_NOT_CONVERTIBLE: Advice(
        "{model} converts a tensor in a way that its data type does not allow",
        "NumPy has no bfloat16, and DLPack has no strings.",
        "Use to_dlpack() and from_dlpack() for TYPE_BF16, and as_numpy() for TYPE_STRING.",
    ),
    TENSOR_IS_NONE: Advice(
        "{model} puts None in the tensors of a response or a BLS request",
        "Looking a tensor up by name gives None when the name is absent, as an optional input may be.",
        "Use the exact names from config.pbtxt, and leave absent tensors out of the list.",
    ),
    SENDER_CLOSED: Advice(
        "{model} sends a response after its last one",
        "TRITONSERVER_RESPONSE_COMPLETE_FINAL closes the request's sender.",
        "Send that flag exactly once for each request, on the error path too.",
    ),
    AUTO_COMPLETE_RETURN: Advice(
        "auto_complete_config of {model} does not return the config",
        "The backend uses what the method returns.",
        "End it with return auto_complete_model_config.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            refusal("Internal: AttributeError: module 'model' has no attribute 'TritonPythonModel'"),
            expect="The model.py of ranker has no class TritonPythonModel",
        ),
        Example(
            client_error("Number of InferenceResponse objects do not match the number of InferenceRequest objects."),
            expect="execute() of the model does not return one response for each request",
        ),
        Example(
            client_error(
                "Python model 'ranker_0' is using the decoupled mode and the execute function must return None."
            ),
            expect="The model is decoupled, but its execute() returns responses",
        ),
        Example(
            client_error("Tensor is stored in GPU and cannot be converted to NumPy."),
            expect="The model calls as_numpy() on a tensor that is on the GPU",
        ),
        Example(
            refusal(
                "Internal: ImportError: cannot import name 'Tensor' from 'triton_python_backend_utils' (/opt/utils.py)"
            ),
            expect="A model.py imports Tensor by name from triton_python_backend_utils",
        ),
        Example(
            client_error(
                "TypeError: __init__(): incompatible constructor arguments.\\n 1. c_python_backend_utils.Tensor(n"
            ),
            expect="The model makes a pb_utils.Tensor from something other than a NumPy",
        ),
        Example(
            client_error("DLPack tensor is not contiguous. Only contiguous DLPack tensors"),
            expect="The model hands Triton a tensor that is not contiguous",
        ),
        Example(
            client_error("Unable to send response. Response sender has been closed."),
            expect="The model sends a response after its last one",
        ),
        Example(refusal("Internal: AttributeError: module 'model' has no attribute 'Ranker'"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
