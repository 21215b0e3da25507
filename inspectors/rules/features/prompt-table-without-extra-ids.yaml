summary: A request has a prompt table and no extra ids, and KV cache reuse is on.
description: Without the extra ids, TensorRT-LLM could reuse the blocks of one image for another.
cases:
  - message: Input token extra ids must be provided
    runtime: tensorrt-llm
    fails_at: request
    title: A request with a prompt table has no extra ids, and KV cache reuse is on
    explanation: >-
      Images and soft prompts share the same placeholder token ids, so reuse needs another id to tell them apart.
    fix: Send prompt_table_extra_id, unique for each image or table. Or set enable_kv_cache_reuse to "false".
examples:
  - input: >-
      [TensorRT-LLM][ERROR] Assertion failed: Input token extra ids must be provided when enabling kv cache reuse with
      prompt table
    expect: Send prompt_table_extra_id
  - input: '[TensorRT-LLM][ERROR] Assertion failed: Invalid gpt_model_type'
    expect: null
