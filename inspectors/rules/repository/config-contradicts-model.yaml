summary: A config's tensors or batch size do not match the model's own file.
description: >-
  The ONNX Runtime, TensorRT, PyTorch and TensorFlow backends compare the names and types of the tensors. With
  `max_batch_size` above 0, the first dimension of each must vary.
cases:
  - message:
      - text: for the model to support batching the shape should have
        pattern: '(?:model ''(?P<model>[^'']{1,200}?)(?:_\d+_\d+|_\d+_gpu\d+|_0)?'', )?tensor ''(?P<tensor>[^'']{1,200})'': for the model to support batching(?:.{0,200}by the model is (?P<real>\[[-\d, ]{0,200}\]))?'
      - model does not support batching while non-zero max_batch_size
      - but the underlying engine doesn't support batching
      - but model signature does not support batching
    runtime: triton
    title: The config of {model} sets max_batch_size, but {tensor} has no dynamic batch dimension
    explanation: >-
      Triton can batch only when the first dimension of every input and output is -1, and this shape is {real}.
    fix: >-
      Set max_batch_size: 0, give each tensor its whole shape in dims, and delete dynamic_batching. To batch, export the
      model again with a dynamic first axis.
    defaults: {model: the model, real: fixed, tensor: the model}
  - message:
      - unexpected shape for output '{tensor:text}', model configuration shape
      - failed to split the output tensor '{tensor:text}'
    runtime: triton
    title: '{model} returns {tensor} in a shape that does not match its config'
    explanation: >-
      With max_batch_size above 0, Triton splits each output along its first dimension, which must be the batch.
    fix: >-
      Make the model return the batch dimension first, and correct dims. If it cannot, set max_batch_size: 0 and write
      whole shapes.
    defaults: {model: The model}
  - message:
      - text: 'configuration expects datatype '
        then: (?P<given>\w+) for (?:in|out)put '(?P<tensor>[^']+)', model provides (?P<real>\w+)
      - text: unexpected datatype TYPE_
        pattern: unexpected datatype (?P<real>\w+) for (?:inference )?(?:in|out)put '(?P<tensor>[^']+)', expecting (?P<given>\w+)
    runtime: triton
    title: The data type of {tensor} is {real} in {model} itself, but {given} in its config
    explanation: >-
      Triton converts nothing. An engine built with FP16 or INT8 inside usually keeps FP32 inputs and outputs, and
      TensorRT 8 turns INT64 into INT32.
    fix: 'Set data_type: {real} for {tensor} in config.pbtxt, and send that type.'
    defaults: {model: the model}
  - message:
      - text: ''', allowed inputs are: '
        pattern: 'inference (?P<side>input) ''(?P<tensor>[^'']{1,200})'', allowed inputs are: (?P<allowed>[^\"|;\\]*[^\"|;\\ ])'
      - text: ''', allowed outputs are: '
        pattern: 'inference (?P<side>output) ''(?P<tensor>[^'']{1,200})'', allowed outputs are: (?P<allowed>[^\"|;\\]*[^\"|;\\ ])'
    runtime: triton
    title: The config of {model} names the {side} {tensor}, which the model does not have
    explanation: 'The names must be those inside the model''s file, which are: {allowed}.'
    fix: >-
      Rename it in config.pbtxt to the model's own name, and in the clients. For an ONNX or TensorRT model, Triton fills
      in the tensors itself if you delete them.
    defaults: {model: the model}
  - message:
      - configuration expects {given} inputs, model provides {real}
      - configuration expects {given} inputs, model provides at most {real}
    runtime: triton
    title: The config of {model} lists {given} inputs, but the model has {real}
    explanation: >-
      The config must list the model's inputs, no more and no fewer. An export drops those that it finds unused.
    fix: >-
      List exactly the model's {real} inputs in config.pbtxt. For an ONNX or TensorRT model, Triton fills in the tensors
      itself if you delete them.
    defaults: {model: the model}
  - message:
      text: 'expected configuration for '
      then: (?:in|out)put '(?P<tensor>[^']+)' for
    runtime: triton
    title: The config of {model} leaves out {tensor}, which the engine has
    explanation: The TensorRT backend needs an entry for every tensor of the engine.
    fix: >-
      Add {tensor} to config.pbtxt. For an ONNX or TensorRT model, Triton fills in the tensors itself if you delete
      them.
    defaults: {model: the model}
  - message:
      text: 'does not follow '
      pattern: (?:in|out)put '(?P<tensor>[^']{1,200})' does not follow (?:<name>__<index> )?naming convention
    runtime: triton
    title: The name {tensor} does not follow the PyTorch backend's naming convention
    explanation: TorchScript keeps no tensor names, so Triton goes by an index after two underscores.
    fix: Name the tensors INPUT__0, INPUT__1 and OUTPUT__0 and so on in config.pbtxt, in the order of forward().
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Invalid argument: unexpected inference
      input 'X', allowed inputs are: ids, mask
    expect: The config of ranker names the input X, which the model does not have
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Invalid argument: configuration expects
      datatype TYPE_INT32 for input 'X', model provides TYPE_INT64
    expect: The data type of X is TYPE_INT64 in ranker itself
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Invalid argument: unable to load model
      'ranker', configuration expects 2 inputs, model provides 3
    expect: The config of ranker lists 2 inputs, but the model has 3
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: input 'X' does not follow
      <name>__<index> naming convention.
    expect: The name X does not follow the PyTorch backend's naming convention
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Invalid argument: model 'ranker', tensor
      'X': for the model to support batching the shape should have at least 1 dimension and the first dimension must be
      -1; but shape expected by the model is [1,4]
    expect: but X has no dynamic batch dimension
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: autofill failed for model
      'ranker': model does not support batching while non-zero max_batch_size is specified
    expect: has no dynamic batch dimension
  - input: >-
      tritonclient.utils.InferenceServerException: unexpected shape for output 'Y', model configuration shape is [-1,4],
      inference shape is [4]
    expect: returns Y in a shape that does not match its config
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Invalid argument: expected configuration
      for input 'mask' for ranker
    expect: leaves out mask, which the engine has
  - input: 'tritonclient.utils.InferenceServerException: unexpected inference input ''Z'' for model ''ranker'''
    expect: null
