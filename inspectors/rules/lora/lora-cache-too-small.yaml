summary: TensorRT-LLM's LoRA cache has no room for another adapter.
description: It keeps adapters in a host cache, and copies those of the current batch to a cache on the GPU.
sources:
  - https://github.com/triton-inference-server/tensorrtllm_backend/issues/559
cases:
  - message:
      - in PEFT cache{:text}Cache is full
      - Cache is full. There are no done tasks to evict
    runtime: tensorrt-llm
    fails_at: request
    title: The LoRA cache is too small for the adapters in use
    explanation: >-
      An adapter takes whole pages, and one that a request is using cannot be evicted. The host cache is 1 GB and the
      GPU cache 5% of free memory by default.
    fix: >-
      Raise lora_cache_host_memory_bytes and lora_cache_gpu_memory_fraction in the LLM's config.pbtxt, and set
      lora_cache_max_adapter_size to the largest rank. In the LLM API, raise max_loras and max_cpu_loras.
examples:
  - input: '[TensorRT-LLM][ERROR] Error storing task=1 in PEFT cache -- Cache is full.'
    expect: Raise lora_cache_host_memory_bytes
  - input: >-
      [TensorRT-LLM][ERROR] Assertion failed: LoRA task 0 not found in cache. Please send LoRA weights with request
    expect: null
