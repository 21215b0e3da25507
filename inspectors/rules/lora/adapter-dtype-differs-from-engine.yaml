summary: An adapter's weights have another data type than the TensorRT-LLM engine.
description: The adapter's type is chosen when it is converted.
cases:
  - message: Expected lora weights to be the same data type as base model
    runtime: tensorrt-llm
    fails_at: request
    title: The adapter's weights have another data type than the engine
    explanation: The weights are used without conversion, so the request fails.
    fix: >-
      Convert the adapter again with hf_lora_convert.py --storage-type at the engine's dtype. For bfloat16, also change
      lora_weights to TYPE_BF16 in each config.pbtxt.
examples:
  - input: '[TensorRT-LLM][ERROR] Assertion failed: Expected lora weights to be the same data type as base model'
    expect: hf_lora_convert.py --storage-type
  - input: >-
      [TensorRT-LLM][ERROR] Assertion failed: LoRA task 0 not found in cache. Please send LoRA weights with request
    expect: null
