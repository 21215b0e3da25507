summary: A request asks for logits that the engine was not built to keep.
description: >-
  Returning them needs `gather_context_logits` or `gather_generation_logits`. Editing the engine's config.json does not
  add either.
cases:
  - message: need to build engine with gather_context_logits
    runtime: tensorrt-llm
    settings: {request.return_context_logits: true}
    absent: [build.gather_context_logits|gather_all_token_logits]
    fails_at: request
    title: The request asks for context logits, but the engine was built without gather_context_logits
    explanation: >-
      Such an engine keeps the logits of the last token alone. The request fails; older releases return zeros.
    fix: >-
      Rebuild with --gather_context_logits (or --gather_all_token_logits), which costs GPU memory and KV cache reuse. Or
      leave return_context_logits out of the request.
  - message:
      - need to build engine with gather_generation_logits
      - gather_generation_logits must be enabled
    runtime: tensorrt-llm
    settings: {request.return_generation_logits: true}
    absent: [build.gather_generation_logits|gather_all_token_logits]
    fails_at: request
    title: The request asks for generation logits, but gather_generation_logits is off
    explanation: >-
      Each step's logits are dropped once a token is sampled. The request fails; older releases return zeros.
    fix: >-
      Rebuild with --gather_generation_logits; the LLM API takes gather_generation_logits=True with no rebuild. Or leave
      return_generation_logits out of the request.
examples:
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "gather_context_logits": false}}
      {"text_input": "Hi", "return_context_logits": true}
    expect: The request asks for context logits
  - input: |
      trtllm-build --checkpoint_dir c
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      {"text_input": "Hi", "return_generation_logits": true}
    expect: The request asks for generation logits
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "gather_context_logits": false}}
      {"text_input": "Hi", "return_context_logits": false}
    expect: null
  - input: |
      trtllm-build --checkpoint_dir c --gather_all_token_logits
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      {"text_input": "Hi", "return_context_logits": true}
    expect: null
