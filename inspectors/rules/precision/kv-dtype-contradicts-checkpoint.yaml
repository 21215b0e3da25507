summary: TensorRT-LLM is given another KV cache type than the checkpoint was quantised for.
description: The checkpoint's scales hold for one type only.
cases:
  - message: Attempting to override KV cache quantization
    runtime: tensorrt-llm
    title: The KV cache's dtype differs from the one that the checkpoint was quantised for
    explanation: A checkpoint with scales for its KV cache cannot run with another cache type.
    fix: 'Set dtype: auto under kv_cache_config, or remove it.'
examples:
  - input: 'RuntimeError: Attempting to override KV cache quantization FP8 with NVFP4'
    expect: 'Set dtype: auto under kv_cache_config'
  - input: trtllm-serve org/model-FP8
    expect: null
