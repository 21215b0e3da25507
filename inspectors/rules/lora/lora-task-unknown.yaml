summary: TensorRT-LLM cannot find a request's adapter by its task id.
description: The adapter cache starts empty, so the first request for a task id must carry the adapter's weights.
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1552
  - https://github.com/triton-inference-server/tensorrtllm_backend/issues/641
cases:
  - message: LoRA task {task} not found in cache
    runtime: tensorrt-llm
    fails_at: request
    title: LoRA task {task} is not in the cache, and the request does not carry its weights
    explanation: The cache starts empty, even for an adapter given to the build as --lora_dir, and evicts old adapters.
    fix: >-
      Send lora_weights and lora_config (from hf_lora_convert.py) with lora_task_id {task} once, and again after each
      restart. Raise lora_cache_host_memory_bytes if it was evicted; from 0.19, lora_prefetch_dir preloads it.
  - message: lora_task_id must be set for LoRA inference
    runtime: tensorrt-llm
    fails_at: request
    title: The request has LoRA weights and no lora_task_id
    explanation: The id is the adapter's key in the cache, and is required.
    fix: Send a lora_task_id that is unique to the adapter.
examples:
  - input: >-
      [TensorRT-LLM][ERROR] Assertion failed: LoRA task 0 not found in cache. Please send LoRA weights with request
    expect: LoRA task 0 is not in the cache
  - input: '[TensorRT-LLM][ERROR] Assertion failed: lora_task_id must be set for LoRA inference'
    expect: no lora_task_id
  - input: '[TensorRT-LLM][ERROR] Error storing task=1 in PEFT cache -- Cache is full.'
    expect: null
