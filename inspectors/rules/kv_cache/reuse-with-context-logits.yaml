summary: KV cache reuse is turned off, because the engine returns context logits.
description: The server starts, and says so once in a warning.
cases:
  - message: KV cache reuse disabled because model was built to return context logits
    runtime: tensorrt-llm
    settings: {fact.kv_reuse: true, build.gather_context_logits: true}
    versions: {since: '0.19'}
    severity: warning
    title: KV cache reuse is turned off, because the engine was built with gather_context_logits
    explanation: Reused tokens have no logits to return, so every prompt is computed in full.
    fix: To get reuse, rebuild without --gather_context_logits and --gather_all_token_logits.
examples:
  - input: |
      {"version": "0.19.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "gather_context_logits": true}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "enable_kv_cache_reuse" value: { string_value: "true" } }
    expect: KV cache reuse is turned off
  - input: |
      {"version": "0.19.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "gather_context_logits": false}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "enable_kv_cache_reuse" value: { string_value: "true" } }
    expect: null
