summary: KV cache reuse is left at its old default of off, on an engine that supports it.
description: This is advice, and is not given where `enable_kv_cache_reuse` is set to false on purpose.
cases:
  - runtime: tensorrt-llm
    settings: {effective.kv_reuse: false, fact.paged_fmha: true, fact.architecture: {contains: [ForCausalLM]}}
    absent: [parameter.enable_kv_cache_reuse]
    unless: [build.gather_context_logits]
    severity: info
    title: The engine can reuse KV cache blocks, but enable_kv_cache_reuse is off
    explanation: >-
      A prefix that requests share, such as a system prompt or a chat's history, is computed again each time.
    fix: Set enable_kv_cache_reuse to "true". No rebuild is needed.
examples:
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
    expect: The engine can reuse KV cache blocks, but enable_kv_cache_reuse is off
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "enable_kv_cache_reuse" value: { string_value: "false" } }
    expect: null
  - input: |
      {"version": "0.19.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
    expect: null
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": false}}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
    expect: null
