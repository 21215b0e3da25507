summary: A config or a request has a shape that the model was not exported or built for.
description: >-
  An ONNX graph varies only along its dynamic axes, and a TensorRT engine only within its optimisation profile.
cases:
  - message:
      text: 'onnx runtime error 2: '
      pattern: 'error 2: (?:Got invalid dimensions|Invalid rank) for input: (?P<tensor>[^\s\\]+)'
    title: The ONNX model refuses the shape of {tensor}, which its config lets through
    explanation: The config's dims or reshape allow more than the exported graph does.
    fix: Send the shape that the model was exported with, or export it again with those axes in dynamic_axes.
  - message: configuration specified max-batch {size} but TensorRT engine only supports max-batch {maximum}
    runtime: triton
    title: The config of {model} has max_batch_size {size}, but its TensorRT engine was built for {maximum}
    explanation: The engine's optimisation profile fixes its max batch size.
    fix: Set max_batch_size to {maximum} or less, or rebuild the engine with a batch of {size} in --maxShapes.
    defaults: {model: the model}
  - message:
      text: ' invalid shape for input '''
      pattern: (?:request specifies|model configuration specified) invalid shape for input '(?P<tensor>[^']+)'.{0,300}?dimension (?P<axis>\d+) to be between (?P<minimum>\d+) and (?P<maximum>\d+) but received (?P<size>\d+)
    runtime: triton
    title: Dimension {axis} of {tensor} is {size}, but the TensorRT engine takes {minimum} to {maximum}
    explanation: >-
      Its optimisation profile fixes the range of each dimension. Dimension 0 is the batch, which must reach from 1 to
      max_batch_size.
    fix: >-
      Keep it from {minimum} to {maximum} in the config and the requests, or rebuild the engine with wider --minShapes
      and --maxShapes.
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: configuration specified
      max-batch 8 but TensorRT engine only supports max-batch 1
    expect: The config of ranker has max_batch_size 8
  - input: >-
      tritonclient.utils.InferenceServerException: onnx runtime error 2: Got invalid dimensions for input: X for the
      following indices
    expect: The ONNX model refuses the shape of X, which its config lets through
  - input: >-
      tritonclient.utils.InferenceServerException: request specifies invalid shape for input 'X' for ranker_0. Error
      details: model expected the shape of dimension 1 to be between 1 and 128 but received 200
    expect: Dimension 1 of X is 200, but the TensorRT engine takes 1 to 128
  - input: 'tritonclient.utils.InferenceServerException: inference request batch-size must be <= 8 for ''ranker'''
    expect: null
