summary: There is no room for another adapter.
description: >-
  Runtimes keep adapters in a host cache, and copy those of the current batch to the GPU. Each has room for only so
  many.
sources:
  - https://github.com/triton-inference-server/tensorrtllm_backend/issues/559
cases:
  - message: Number of requested LoRAs ({wanted}) is greater than the number of GPU LoRA slots ({slots})
    runtime: vllm
    title: One batch needs {wanted} adapters, and --max-loras is {slots}
    explanation: Each adapter in a batch needs a slot on the GPU.
    fix: Set --max-loras to {wanted} or more. Each slot costs GPU memory.
  - message:
      - No available buffer slots found
      - not allowed to pin all slots in the LoRA memory pool
    runtime: sglang
    title: Every LoRA slot on the GPU is taken
    explanation: --max-loras-per-batch sets the slots. Pinned adapters and the base model each hold one.
    fix: Raise --max-loras-per-batch, which costs GPU memory, or pin fewer adapters.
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
  - input: 'RuntimeError: Number of requested LoRAs (3) is greater than the number of GPU LoRA slots (2).'
    expect: One batch needs 3 adapters, and --max-loras is 2
  - input: >-
      ValueError: No available buffer slots found. Please ensure the number of active loras is less than
      max_loras_per_batch.
    expect: Every LoRA slot on the GPU is taken
  - input: '[TensorRT-LLM][ERROR] Error storing task=1 in PEFT cache -- Cache is full.'
    expect: Raise lora_cache_host_memory_bytes
  - input: vllm serve org/model --enable-lora --max-loras 4
    expect: null
  - input: >-
      [TensorRT-LLM][ERROR] Assertion failed: LoRA task 0 not found in cache. Please send LoRA weights with request
    expect: null
