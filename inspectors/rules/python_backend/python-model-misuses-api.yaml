summary: A Python model does not keep to the backend's interface.
description: >-
  A model.py has a class `TritonPythonModel` with `execute`. That returns one response for each request, or, in a
  decoupled model, sends its responses and returns nothing.
cases:
  - message: has no attribute 'TritonPythonModel'
    runtime: triton
    title: The model.py of {model} has no class TritonPythonModel
    explanation: The backend looks for a class of exactly that name.
    fix: Name the class TritonPythonModel, at the top level of model.py.
    defaults: {model: the model}
  - message: does not implement `execute` method
    runtime: triton
    title: The TritonPythonModel of {model} has no execute method
    explanation: It is the one method that the backend requires.
    fix: Add execute(self, requests), indented inside the class.
    defaults: {model: the model}
  - message: 'Number of InferenceResponse objects do not match the number of '
    runtime: triton
    title: execute() of {model} does not return one response for each request
    explanation: Batching hands it several requests at once, so this often shows only under load.
    fix: Append one InferenceResponse for every request, in order, and return the list after the loop.
    defaults: {model: the model}
  - message:
      - ' in the execute return, found type '
      - object in the execute function return list, found type
    runtime: triton
    title: execute() of {model} does not return a list of InferenceResponse objects
    explanation: Only a decoupled model may send its responses itself and return nothing.
    fix: >-
      Return a list with one pb_utils.InferenceResponse for each request. If it uses response senders, set
      model_transaction_policy {{ decoupled: true }}.
    defaults: {model: the model}
  - message: decoupled mode and the execute function must return None
    runtime: triton
    title: '{model} is decoupled, but its execute() returns responses'
    explanation: A decoupled model has to send them, and return nothing.
    fix: >-
      Send each through request.get_response_sender(), the last with TRITONSERVER_RESPONSE_COMPLETE_FINAL. Or set
      decoupled: false.
    defaults: {model: The model}
  - message:
      - 'Non-decoupled model cannot send '
      - '''get_response_sender'' function must be called only when'
    runtime: triton
    title: '{model} streams responses, but is not decoupled'
    explanation: Any other model sends exactly one response to a request.
    fix: 'Set model_transaction_policy {{ decoupled: true }} in its config.pbtxt, and call it over a stream.'
    defaults: {model: The model}
  - message:
      text: The current BLS request call doesn't support models using the decoupled
      pattern: (?:Model (?P<step>\S{1,200}) is using the decoupled\. )?The current BLS
    runtime: triton
    title: A BLS model makes a plain call to {step}, which is decoupled
    explanation: A plain exec() expects exactly one response.
    fix: >-
      Call exec(decoupled=True) and iterate over the responses. With ready-made BLS models, set decoupled to the same
      value in both configs.
    defaults: {step: a model}
  - message: BLS is only supported during the 'execute' function
    runtime: triton
    title: '{model} makes a BLS call outside execute()'
    explanation: Other models cannot be called while it is loading or unloading.
    fix: Move the call from initialize() into execute().
    defaults: {model: The model}
  - message: Tensor is stored in GPU and cannot be converted to NumPy
    runtime: triton
    title: '{model} calls as_numpy() on a tensor that is on the GPU'
    explanation: A BLS call leaves its outputs where the called model made them.
    fix: >-
      Use torch.from_dlpack(tensor.to_dlpack()).cpu(), or ask for CPU outputs with
      preferred_memory=pb_utils.PreferredMemory(pb_utils.TRITONSERVER_MEMORY_CPU, 0).
    defaults: {model: The model}
  - message: '''NoneType'' object has no attribute ''as_numpy'''
    runtime: triton
    title: Python code calls as_numpy() on a tensor that is not there
    explanation: Looking a tensor up by name gives nothing when the name is not in the request or the response.
    fix: >-
      Use the exact name from config.pbtxt in model.py, and test optional inputs before use. After a BLS call, check
      has_error() first.
  - message: cannot import name '{name:word}' from 'triton_python_backend_utils'
    runtime: triton
    title: A model.py imports {name} by name from triton_python_backend_utils
    explanation: The backend adds its classes to that module only after it has imported model.py.
    fix: >-
      Write import triton_python_backend_utils as pb_utils, and use pb_utils.{name} inside the methods. Put it in quotes
      in a type annotation.
  - message: 1. c_python_backend_utils.InferenceResponse(
    runtime: triton
    title: '{model} makes an InferenceResponse with arguments of the wrong type'
    explanation: It takes a list of pb_utils.Tensor, which older releases want even beside an error.
    fix: Write InferenceResponse(output_tensors=[...]), or output_tensors=[] with error=pb_utils.TritonError(text).
    defaults: {model: The model}
  - message:
      - 1. c_python_backend_utils.Tensor(
      - NumPy dtype is not supported
    runtime: triton
    title: '{model} makes a pb_utils.Tensor from something other than a NumPy array of a type that Triton has'
    explanation: Lists, Python strings, PyTorch tensors and NumPy's own str type are refused.
    fix: Pass np.array(value, dtype=...), with dtype=object for text. For PyTorch, use Tensor.from_dlpack.
    defaults: {model: The model}
  - message: DLPack tensor is not contiguous
    runtime: triton
    title: '{model} hands Triton a tensor that is not contiguous'
    explanation: A slice, transpose or permute leaves gaps in memory, which DLPack tensors may not have here.
    fix: Call .contiguous() on it before to_dlpack().
    defaults: {model: The model}
  - message:
      - Tensor dtype is BF16 and cannot be converted to NumPy
      - DLPack does not have support for string tensors
      - TYPE_BYTES tensors cannot be converted to DLPack
    runtime: triton
    title: '{model} converts a tensor in a way that its data type does not allow'
    explanation: NumPy has no bfloat16, and DLPack has no strings.
    fix: Use to_dlpack() and from_dlpack() for TYPE_BF16, and as_numpy() for TYPE_STRING.
    defaults: {model: The model}
  - message:
      - Output tensor for inference response should not be empty
      - text: Input tensor for request with id '
        pattern: ''' should not be empty'
    runtime: triton
    title: '{model} puts `None` in the tensors of a response or a BLS request'
    explanation: Looking a tensor up by name gives `None` when the name is absent, as an optional input may be.
    fix: Use the exact names from config.pbtxt, and leave absent tensors out of the list.
    defaults: {model: The model}
  - message: Response sender has been closed
    runtime: triton
    title: '{model} sends a response after its last one'
    explanation: TRITONSERVER_RESPONSE_COMPLETE_FINAL closes the request's sender.
    fix: Send that flag exactly once for each request, on the error path too.
    defaults: {model: The model}
  - message: must return a valid pb.ModelConfig object
    runtime: triton
    title: auto_complete_config of {model} does not return the config
    explanation: The backend uses what the method returns.
    fix: End it with return auto_complete_model_config.
    defaults: {model: the model}
  - message:
      - No module named 'triton_python_backend_utils'
      - text: module 'triton_python_backend_utils' has no attribute '
        pattern: has no attribute '(?:Tensor|InferenceResponse|InferenceRequest|Logger)'
    runtime: triton
    title: triton_python_backend_utils is used outside the process that Triton starts for model.py
    explanation: >-
      The backend provides that module and its classes, so it cannot be installed, and a script or a spawned process
      does not have it.
    fix: Run model.py through tritonserver, and keep the import out of code that other processes load.
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: AttributeError: module 'model'
      has no attribute 'TritonPythonModel'
    expect: The model.py of ranker has no class TritonPythonModel
  - input: >-
      tritonclient.utils.InferenceServerException: Number of InferenceResponse objects do not match the number of
      InferenceRequest objects.
    expect: execute() of the model does not return one response for each request
  - input: >-
      tritonclient.utils.InferenceServerException: Python model 'ranker_0' is using the decoupled mode and the execute
      function must return None.
    expect: The model is decoupled, but its execute() returns responses
  - input: 'tritonclient.utils.InferenceServerException: Tensor is stored in GPU and cannot be converted to NumPy.'
    expect: The model calls as_numpy() on a tensor that is on the GPU
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: ImportError: cannot import
      name 'Tensor' from 'triton_python_backend_utils' (/opt/utils.py)
    expect: A model.py imports Tensor by name from triton_python_backend_utils
  - input: >-
      tritonclient.utils.InferenceServerException: TypeError: __init__(): incompatible constructor arguments.\n 1.
      c_python_backend_utils.Tensor(n
    expect: The model makes a pb_utils.Tensor from something other than a NumPy
  - input: >-
      tritonclient.utils.InferenceServerException: DLPack tensor is not contiguous. Only contiguous DLPack tensors
    expect: The model hands Triton a tensor that is not contiguous
  - input: 'tritonclient.utils.InferenceServerException: Unable to send response. Response sender has been closed.'
    expect: The model sends a response after its last one
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: Python model
      /models/ranker/1/model.py does not implement `execute` method.
    expect: has no execute method
  - input: >-
      tritonclient.utils.InferenceServerException: Failed to process the request(s) for model instance 'ranker_0',
      message: Expected a list in the execute return, found type '<class 'NoneType'>'.
    expect: does not return a list of InferenceResponse objects
  - input: >-
      tritonclient.utils.InferenceServerException: Failed to process the request(s) for model instance 'ranker_0',
      message: Non-decoupled model cannot send more than one response.
    expect: streams responses, but is not decoupled
  - input: >-
      tritonclient.utils.InferenceServerException: Failed to process the request(s) for model instance 'ranker_0',
      message: TritonModelException: Model writer is using the decoupled. The current BLS request call doesn't support
      models using the decoupled transaction policy.
    expect: A BLS model makes a plain call to writer
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: TritonModelException: BLS is
      only supported during the 'execute' function.
    expect: makes a BLS call outside execute()
  - input: >-
      tritonclient.utils.InferenceServerException: Failed to process the request(s) for model instance 'ranker_0',
      message: AttributeError: 'NoneType' object has no attribute 'as_numpy'
    expect: calls as_numpy() on a tensor that is not there
  - input: >-
      tritonclient.utils.InferenceServerException: Failed to process the request(s) for model instance 'ranker_0',
      message: TypeError: __init__(): incompatible constructor arguments.\n 1.
      c_python_backend_utils.InferenceResponse(output_tensors: List)
    expect: makes an InferenceResponse with arguments of the wrong type
  - input: >-
      tritonclient.utils.InferenceServerException: Failed to process the request(s) for model instance 'ranker_0',
      message: TritonModelException: Tensor dtype is BF16 and cannot be converted to NumPy.
    expect: in a way that its data type does not allow
  - input: >-
      tritonclient.utils.InferenceServerException: Failed to process the request(s) for model instance 'ranker_0',
      message: TritonModelException: Output tensor for inference response should not be empty.
    expect: in the tensors of a response or a BLS request
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: auto_complete_config function
      in /models/ranker/1/model.py must return a valid pb.ModelConfig object.
    expect: auto_complete_config of ranker does not return the config
  - input: 'ModuleNotFoundError: No module named ''triton_python_backend_utils'''
    expect: is used outside the process that Triton starts
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: AttributeError: module 'model'
      has no attribute 'Ranker'
    expect: null
