summary: A load tester does not know what to send, or sends values that the model cannot take.
description: perf_analyzer makes up random inputs from the config. That fails for variable shapes and for token ids.
sources:
  - https://github.com/triton-inference-server/model_analyzer/issues/415
  - https://github.com/triton-inference-server/server/issues/3512
cases:
  - message: input {tensor:word} contains dynamic shape, provide shapes
    runtime: triton
    fails_at: request
    title: perf_analyzer does not know what shape to send for {tensor}
    explanation: The config has -1 among that input's dims.
    fix: >-
      Add --shape {tensor}:SIZES, without the batch dimension, for each such input. In Model Analyzer it goes under
      perf_analyzer_flags.
  - message: 'manager: unable to find {kind:word} data in json'
    runtime: triton
    fails_at: request
    title: perf_analyzer's input file has values of another type than the input's {kind}
    explanation: Each input's content must be a flat list of the type that the config gives it.
    fix: 'Correct the values in the --input-data file: whole numbers for an integer input, and text for TYPE_STRING.'
  - message: 'onnx runtime error {}: {:text}indices element out of data bounds, idx={index}'
    runtime: triton
    fails_at: request
    title: An input holds the index {index}, which is outside the model's table
    explanation: >-
      Token ids must be below the vocabulary's size. perf_analyzer sends random numbers unless it is told otherwise, and
      a client with another tokenizer or integer type does the same.
    fix: Give perf_analyzer --input-data zero, or a file of real inputs. In a client, use the model's own tokenizer.
examples:
  - input: 'error: failed to create concurrency manager: input mask contains dynamic shape, provide shapes to send'
    expect: --shape mask:SIZES
  - input: 'error: failed to create concurrency manager: unable to find int32_t data in json'
    expect: another type than the input's int32_t
  - input: >-
      tritonclient.utils.InferenceServerException: onnx runtime error 2: Gather: indices element out of data bounds,
      idx=1936311911 must be within
    expect: holds the index 1936311911
  - input: 'tritonclient.utils.InferenceServerException: Request for unknown model: ''m'' is not found'
    expect: null
