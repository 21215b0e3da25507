summary: '`guided_decoding_backend` names a library that TensorRT-LLM does not have.'
description: Triton's C++ backend has only XGrammar. The LLM API also has LLGuidance.
cases:
  - message: Invalid guided_decoding_backend parameter provided
    runtime: tensorrt-llm
    settings:
      parameter.guided_decoding_backend: {not: [xgrammar]}
      parameter.xgrammar_tokenizer_info_path: true
      effective.llm_backend: tensorrtllm
    versions: {before: '0.21', since: '0.19'}
    title: guided_decoding_backend is not xgrammar
    explanation: The C++ backend knows no other, so the model does not load.
    fix: Set guided_decoding_backend to xgrammar, or leave it empty.
    patch: {parameter.guided_decoding_backend: xgrammar}
  - message: Unsupported guided decoding backend {name:word}
    runtime: tensorrt-llm
    title: guided_decoding_backend is {name}, which the LLM API does not have
    explanation: The LLM API supports xgrammar and llguidance.
    fix: 'Set guided_decoding_backend: xgrammar in the options YAML.'
examples:
  - input: |
      {"version": "0.19.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "guided_decoding_backend" value: { string_value: "outlines" } }
      parameters: { key: "xgrammar_tokenizer_info_path" value: { string_value: "/models/tokenizer_info.json" } }
    expect: is not xgrammar
  - input: 'ValueError: Unsupported guided decoding backend outlines'
    expect: guided_decoding_backend is outlines
  - input: |
      {"version": "0.19.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "guided_decoding_backend" value: { string_value: "xgrammar" } }
      parameters: { key: "xgrammar_tokenizer_info_path" value: { string_value: "/models/tokenizer_info.json" } }
    expect: null
