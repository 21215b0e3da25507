summary: The target model of speculative decoding runs with KV cache reuse off.
description: From TensorRT-LLM 0.12, an engine that is built for external draft tokens needs reuse.
cases:
  - message: KV cache block reuse must be enabled for speculative decoding target model
    runtime: tensorrt-llm
    # The mode 1 is no speculation, and 2 is external draft tokens.
    settings: {effective.kv_reuse: false, build.speculative_decoding_mode: [2, draft_tokens_external]}
    versions: {since: '0.12'}
    title: The target model of speculative decoding runs with KV cache reuse off
    explanation: Each round of draft tokens is a new request that must find the earlier tokens in the cache.
    fix: Set enable_kv_cache_reuse to "true" for the target model. Its engine needs --use_paged_context_fmha enable.
    patch: {effective.kv_reuse: 'true'}
examples:
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "speculative_decoding_mode": 2}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "enable_kv_cache_reuse" value: { string_value: "false" } }
    expect: The target model of speculative decoding runs with KV cache reuse off
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "speculative_decoding_mode": 2}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "enable_kv_cache_reuse" value: { string_value: "true" } }
    expect: null
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "speculative_decoding_mode": 1}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
    expect: null
