summary: The KV cache is set to fp8_e5m2, and the checkpoint brings scales for the E4M3 format.
description: >-
  vLLM refuses E5M2 with an FP8 checkpoint. Releases before mid-2026 refuse it with any compressed-tensors checkpoint.
sources:
  - https://github.com/vllm-project/vllm/issues/8409
  - https://github.com/vllm-project/vllm/issues/39137
cases:
  - message: 'Error: fp8_e5m2 kv-cache is not supported with'
    runtime: vllm
    settings: {kv_cache_dtype: fp8_e5m2, fact.checkpoint_method: fp8}
    title: --kv-cache-dtype is fp8_e5m2, which is refused with this quantised checkpoint
    explanation: Its KV cache scales are for the other FP8 format, E4M3.
    fix: Set --kv-cache-dtype to fp8 (fp8_e4m3), which takes the same memory, or to auto.
    patch: {kv_cache_dtype: fp8}
examples:
  - input: |-
      {"model_type": "example", "num_hidden_layers": 32, "hidden_size": 4096, "num_attention_heads": 32, "num_key_value_heads": 8, "intermediate_size": 14336, "vocab_size": 32000, "max_position_embeddings": 32768, "dtype": "bfloat16", "quantization_config": {"quant_method": "fp8"}}
      vllm serve ./model --kv-cache-dtype fp8_e5m2
    expect: --kv-cache-dtype is fp8_e5m2
  - input: 'ValueError: fp8_e5m2 kv-cache is not supported with fp8 checkpoints.'
    expect: --kv-cache-dtype is fp8_e5m2
  - input: |-
      {"model_type": "example", "num_hidden_layers": 32, "hidden_size": 4096, "num_attention_heads": 32, "num_key_value_heads": 8, "intermediate_size": 14336, "vocab_size": 32000, "max_position_embeddings": 32768, "dtype": "bfloat16", "quantization_config": {"quant_method": "fp8"}}
      vllm serve ./model --kv-cache-dtype fp8
    expect: null
  - input: |-
      {"model_type": "example", "num_hidden_layers": 32, "hidden_size": 4096, "num_attention_heads": 32, "num_key_value_heads": 8, "intermediate_size": 14336, "vocab_size": 32000, "max_position_embeddings": 32768, "dtype": "bfloat16"}
      vllm serve ./model --kv-cache-dtype fp8_e5m2
    expect: null
