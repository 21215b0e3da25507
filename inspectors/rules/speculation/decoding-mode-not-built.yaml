summary: '`decoding_mode` names a kind of speculative decoding that the engine was not built for.'
description: The server starts, and says once in a warning that it decodes without it.
cases:
  - message:
      - Model is not Medusa, but decoding mode is
      - Model is not built with {:text}, but decoding mode is
    runtime: tensorrt-llm
    # The mode 1 is no speculation, and 2 is external draft tokens.
    settings: {parameter.decoding_mode: [medusa, eagle, redrafter, lookahead], build.speculative_decoding_mode: [1, 2]}
    severity: warning
    title: decoding_mode names a kind of speculative decoding that the engine was not built for
    explanation: 'The engine decides: the runtime logs a warning, and decodes without it.'
    fix: Rebuild with the matching --speculative_decoding_mode and --max_draft_len, or empty decoding_mode.
    patch: {parameter.decoding_mode: null}
examples:
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "speculative_decoding_mode": 1}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "decoding_mode" value: { string_value: "medusa" } }
    expect: decoding_mode names a kind of speculative decoding that the engine
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "speculative_decoding_mode": 4}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "decoding_mode" value: { string_value: "medusa" } }
    expect: null
