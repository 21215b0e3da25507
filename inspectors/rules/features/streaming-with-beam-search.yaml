summary: A request asks for both streaming and beam search.
description: TensorRT-LLM refuses that before 0.10.
cases:
  - message: Streaming mode is only supported with beam width of 1
    runtime: tensorrt-llm
    settings: {request.beam_width: {not: [1]}, request.stream|streaming: true}
    versions: {before: '0.10'}
    fails_at: request
    title: The request combines streaming with beam search, which this release refuses
    explanation: The best beam is known only at the end, so streaming needs a beam width of 1.
    fix: Send a beam_width of 1, or turn stream off for beam search.
examples:
  - input: |
      {"version": "0.7.1",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "max_beam_width": 2}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "max_beam_width" value: { string_value: "2" } }
      {"text_input": "Hi", "beam_width": 2, "stream": true}
    expect: The request combines streaming with beam search
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "max_beam_width": 2}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "max_beam_width" value: { string_value: "2" } }
      {"text_input": "Hi", "beam_width": 2, "stream": true}
    expect: null
