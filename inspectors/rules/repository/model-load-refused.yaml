summary: Triton refuses a request to load a model.
description: A limit of the server forbids the load, or the config that comes with the request cannot be read.
cases:
  - message: 'can not create model ''{model:word}'': memory limit set for'
    runtime: triton
    title: Loading {model} would take the GPU past the server's own limit
    explanation: --model-load-gpu-limit refuses a load that leaves more than its share of the GPU in use.
    fix: Unload another model first, lower the instance count, or raise the fraction in that flag.
  - message: 'Invalid config override: '
    runtime: triton
    title: The config in a load request is not a model config in JSON
    explanation: >-
      That config replaces config.pbtxt, and needs that file's names for fields and types, such as TYPE_FP32.
    fix: Start from what GET /v2/models/NAME/config returns, and send it as a string in the config parameter.
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Unavailable: can not create model
      'ranker': memory limit set for GPU 0 has exceeded, model loading is rejected.
    expect: Loading ranker would take the GPU past
  - input: >-
      tritonclient.utils.InferenceServerException: Invalid config override: failed to parse the model configuration
    expect: is not a model config in JSON
  - input: I0102 10:00:00.000001 7 server.cc:100] successfully loaded 'ranker'
    expect: null
