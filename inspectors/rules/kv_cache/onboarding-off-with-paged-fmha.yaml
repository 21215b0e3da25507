summary: '`kv_cache_onboard_blocks` is off for an engine with paged context FMHA.'
description: Onboarding copies offloaded blocks back to the GPU before they are reused.
cases:
  - message: KV cache blocks need to be onboarded
    runtime: tensorrt-llm
    settings: {parameter.kv_cache_onboard_blocks: false, fact.paged_fmha: true}
    versions: {before: '1.2', since: '0.10'}
    title: kv_cache_onboard_blocks is false on an engine with paged context FMHA
    explanation: Those kernels read blocks only from GPU memory, so offloaded blocks must be brought back first.
    fix: Set kv_cache_onboard_blocks to "true", or remove it.
    patch: {parameter.kv_cache_onboard_blocks: 'true'}
examples:
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "kv_cache_onboard_blocks" value: { string_value: "false" } }
    expect: kv_cache_onboard_blocks is false on an engine with paged context FMHA
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": false}}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "kv_cache_onboard_blocks" value: { string_value: "false" } }
    expect: null
