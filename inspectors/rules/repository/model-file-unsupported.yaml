summary: 'A backend cannot run a model''s file: it is too new, of another format, or uses what the backend lacks.'
description: Each Triton release carries one ONNX Runtime and one LibTorch, whatever is installed with pip.
sources:
  - https://github.com/triton-inference-server/server/issues/8001
cases:
  - message:
      text: 'Unsupported model IR version: '
      pattern: 'IR version: (?P<real>\d+), max supported IR version: ?(?P<maximum>\d+)'
    title: The ONNX file of {model} has IR version {real}, but this ONNX Runtime reads up to {maximum}
    explanation: It was saved by an onnx package that is newer than the server's runtime.
    fix: >-
      Set model.ir_version = {maximum} with the onnx package and save it, or export with an older onnx. Or move to a
      newer Triton image; installing a package with pip does not change the backend.
    defaults: {model: the model}
  - message: Unknown model file format version
    title: The ONNX file of {model} has an IR version that is too new for this ONNX Runtime
    explanation: It was saved by an onnx package that is newer than the server's runtime.
    fix: >-
      Export it again with an older onnx package. Or move to a newer Triton image; installing a package with pip does
      not change the backend.
    defaults: {model: the model}
  - message:
      text: is under development and support for this is limited
      pattern: Opset (?P<real>\d+) is under development(?:.{0,400}?is till opset (?P<maximum>\d+))?
    title: The ONNX file of {model} uses opset {real}, which this ONNX Runtime does not support
    explanation: It was exported for a newer runtime than the server's.
    fix: >-
      Export it again with opset_version set to {maximum}. Or move to a newer Triton image; installing a package with
      pip does not change the backend.
    defaults: {maximum: a lower number, model: the model}
  - message:
      text: Protobuf parsing failed
      pattern: onnx runtime error 7.{0,600}Protobuf parsing failed
    title: The file of {model} is not a valid ONNX model
    explanation: It is usually a Git LFS pointer of about 130 bytes, or a download that was cut short.
    fix: Check its size, then run git lfs pull or copy it again.
    defaults: {model: the model}
  - message:
      text: constants.pkl
      pattern: (?:failed locating file|file not found:) \S{0,200}constants\.pkl
    title: The file of {model} is a checkpoint from torch.save, not TorchScript
    explanation: The PyTorch backend loads only TorchScript, which holds the code as well as the weights.
    fix: >-
      Export it with torch.jit.trace or torch.jit.script, and save that as model.pt. Or serve it with the Python
      backend.
    defaults: {model: the model}
  - message:
      text: ''': PytorchStreamReader failed reading zip archive'
      pattern: 'failed to load model ''[^'']{1,200}'': PytorchStreamReader'
    runtime: triton
    title: The file of {model} is not a whole TorchScript archive
    explanation: It is cut short, a Git LFS pointer, or in another format.
    fix: Check its size and copy it again, or export it with torch.jit.trace and torch.jit.save.
    defaults: {model: the model}
  - message:
      - text: NodeDef mentions attr '
        pattern: not in Op<name=(?P<operator>\w+)
      - text: Op type not registered '
        pattern: not registered '(?P<operator>\w+)'
      - text: 'Unknown builtin op: '
        then: (?P<operator>\w+::\w+)
      - text: 'Could not find an implementation for '
        pattern: onnx runtime error 9.{0,40}implementation for (?:the node )?(?P<operator>[\w:()/.]+)
      - text: ' is not a registered function/op'
        pattern: (?P<operator>[\w:.]{1,100})(?:\(-?\d+\))? is not a registered
    title: '{model} uses the operator {operator}, which the backend does not have'
    explanation: It was exported by a newer framework than the server's, or the operator comes from an extension.
    fix: >-
      Export it with the framework version of the Triton image, or move to a newer image. Load an extension's library
      with LD_PRELOAD, or for ONNX with op_library_filename.
    defaults: {model: The model}
  - message:
      text: 'PyTorch execute failure: '
      then: .*Expected all tensors to be on the same
    runtime: triton
    title: The TorchScript of {model} has tensors fixed to another device than the one it runs on
    explanation: Tracing records the device of each tensor that the code creates, such as cpu or cuda:0.
    fix: Trace it on the device that it is served on and pin instance_group to that one, or use torch.jit.script.
    defaults: {model: the model}
  - message:
      - text: must be of type Tensor
        pattern: output (?:'[^']*' |at index \d+ )?must be of type Tensor
      - 'PyTorch execute failure: isTensor()'
      - 'PyTorch execute failure: Expected Tensor but got '
    runtime: triton
    title: '{model} returns something other than tensors'
    explanation: The PyTorch backend takes a tensor or a flat tuple of tensors, and no dictionary or nested list.
    fix: Wrap the model so that forward() returns a tuple of tensors, and export it again.
    defaults: {model: The model}
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: onnx runtime error 1:
      Unsupported model IR version: 10, max supported IR version: 9
    expect: The ONNX file of ranker has IR version 10
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: Opset 21 is under development
      and support for this is limited. ai.onnx is till opset 20.
    expect: opset_version set to 20
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: onnx runtime error 7: Load
      model from /models/ranker/1/model.onnx failed:Protobuf parsing failed.
    expect: The file of ranker is not a valid ONNX model
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: PytorchStreamReader failed
      locating file constants.pkl: file not found
    expect: The file of ranker is a checkpoint from torch.save, not TorchScript
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: Unknown builtin op:
      torchvision::nms.
    expect: ranker uses the operator torchvision::nms
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: onnx runtime error 2: Unknown
      model file format version.
    expect: has an IR version that is too new
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: onnx runtime error 1: Opset 21
      is under development and support for this is limited.
    expect: opset_version set to a lower number
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: failed to load model 'ranker':
      PytorchStreamReader failed reading zip archive: failed finding central directory
    expect: is not a whole TorchScript archive
  - input: >-
      tritonclient.utils.InferenceServerException: PyTorch execute failure: Expected all tensors to be on the same
      device, but found at least two devices, cuda:0 and cpu!
    expect: has tensors fixed to another device
  - input: 'tritonclient.utils.InferenceServerException: PyTorch execute failure: Expected Tensor but got GenericDict'
    expect: returns something other than tensors
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: onnx runtime error 6:
      Exception during initialization
    expect: null
