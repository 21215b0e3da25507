summary: TensorRT-LLM's PyTorch backend does not support the checkpoint's quantisation.
description: It has fewer formats than the TensorRT engines, for the weights and for the KV cache.
cases:
  - message: 'Error: unsupported quant mode: '
    runtime: tensorrt-llm
    title: The PyTorch backend has no layers for this checkpoint's quantisation
    explanation: The backend loads FP8 and NVFP4 checkpoints, and some others by release. The rest need an engine.
    fix: >-
      Serve an FP8 or NVFP4 export from Model Optimizer, or the unquantised model. Or convert the checkpoint, build an
      engine, and pass --backend tensorrt.
  - message: 'Error: Cannot support {kind:word} KV cache'
    runtime: tensorrt-llm
    title: The PyTorch backend has no {kind} KV cache
    explanation: The backend keeps the KV cache in the model's own type, FP8 or NVFP4.
    fix: Use a checkpoint that is not quantised for that cache type, or build an engine.
examples:
  - input: 'ValueError: unsupported quant mode: 1'
    expect: no layers for this checkpoint's quantisation
  - input: 'ValueError: Cannot support INT8 KV cache'
    expect: has no INT8 KV cache
  - input: trtllm-serve org/model-FP8 --backend pytorch
    expect: null
