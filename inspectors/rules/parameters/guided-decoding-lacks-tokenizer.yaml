summary: Guided decoding is on in Triton, and the backend cannot find the tokenizer's vocabulary.
description: >-
  The C++ backend reads it from the file in `xgrammar_tokenizer_info_path`, and the Python variant from `tokenizer_dir`.
cases:
  - message: tokenizer info path at {:text} does not exist
    runtime: tensorrt-llm
    title: xgrammar_tokenizer_info_path names a file that the server cannot see
    explanation: Guided decoding reads the vocabulary from that file, so the model does not load.
    fix: >-
      Create the file with TensorRT-LLM's generate_xgrammar_tokenizer_info.py, and give its path inside the container.
  - message: Guided decoding requires tokenizer's information
    runtime: tensorrt-llm
    title: Guided decoding is on without the tokenizer's folder
    explanation: The backend's Python variant builds its grammars from the tokenizer.
    fix: Set tokenizer_dir in the LLM's config.pbtxt, or empty guided_decoding_backend.
  - runtime: tensorrt-llm
    settings: {parameter.guided_decoding_backend: true, effective.llm_backend: tensorrtllm}
    absent: [parameter.xgrammar_tokenizer_info_path]
    versions: {since: '0.19'}
    severity: warning
    title: guided_decoding_backend is set, but xgrammar_tokenizer_info_path is empty
    explanation: The C++ backend then leaves guided decoding off without a message, and guided requests fail.
    fix: >-
      Create the file with TensorRT-LLM's generate_xgrammar_tokenizer_info.py, and set xgrammar_tokenizer_info_path to
      it.
examples:
  - input: |
      {"version": "0.19.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "guided_decoding_backend" value: { string_value: "xgrammar" } }
    expect: guided_decoding_backend is set
  - input: >-
      [TensorRT-LLM][ERROR] Assertion failed: Xgrammar's tokenizer info path at /models/info.json does not exist.
    expect: a file that the server cannot see
  - input: 'AssertionError: Guided decoding requires tokenizer''s information.'
    expect: Set tokenizer_dir
  - input: |
      {"version": "0.19.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}}}
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "guided_decoding_backend" value: { string_value: "xgrammar" } }
      parameters: { key: "xgrammar_tokenizer_info_path" value: { string_value: "/info.json" } }
    expect: null
