summary: A request uses a LoRA adapter, and the engine was built without LoRA.
description: A TensorRT-LLM or Edge-LLM engine has inputs for adapter weights only if it was built for them.
cases:
  - runtime: tensorrt-llm
    settings: {request.lora_task_id: [true, false]}
    absent: [build.lora_plugin|use_lora_plugin]
    fails_at: request
    title: The request uses a LoRA adapter, but the engine was built without the LoRA plugin
    explanation: Such an engine has no inputs for adapter weights, so the adapter is not applied.
    fix: Rebuild with --lora_plugin auto, --lora_target_modules and --max_lora_rank.
  - runtime: edge-llm
    settings: {request.lora_name: true, build.max_lora_rank: false}
    fails_at: request
    title: The request names a LoRA adapter, but the engine was built with a max_lora_rank of 0
    explanation: Such an engine has no inputs for adapter weights.
    fix: Insert LoRA into the ONNX model, and rebuild with --maxLoraRank at the adapter's rank or more.
examples:
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true, "lora_plugin": null}}}
      {"text_input": "Hi", "lora_task_id": 0}
    expect: The request uses a LoRA adapter
  - input:
      engine/config.json: '{"edgellm_version": "0.5.0", "num_hidden_layers": 28, "num_key_value_heads": 4, "head_dim": 128, "builder_config": {"max_batch_size": 1, "max_input_len": 1024, "max_lora_rank": 0}}'
      input.json: '{"available_lora_weights": {"a": "/a"}, "requests": [{"messages": [1], "lora_name": "a"}]}'
    expect: built with a max_lora_rank of 0
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "Qwen2ForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true, "lora_plugin": "auto"}}}
      {"text_input": "Hi", "lora_task_id": 0}
    expect: null
  - input:
      engine/config.json: '{"edgellm_version": "0.5.0", "num_hidden_layers": 28, "num_key_value_heads": 4, "head_dim": 128, "builder_config": {"max_batch_size": 1, "max_input_len": 1024, "max_lora_rank": 16}}'
      input.json: '{"available_lora_weights": {"a": "/a"}, "requests": [{"messages": [1], "lora_name": "a"}]}'
    expect: null
