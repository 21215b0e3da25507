summary: There is no room for another adapter.
description: >-
  Runtimes keep adapters in a host cache, and copy those of the current batch to a fixed number of slots on the GPU.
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
examples:
  - input: 'RuntimeError: Number of requested LoRAs (3) is greater than the number of GPU LoRA slots (2).'
    expect: One batch needs 3 adapters, and --max-loras is 2
  - input: >-
      ValueError: No available buffer slots found. Please ensure the number of active loras is less than
      max_loras_per_batch.
    expect: Every LoRA slot on the GPU is taken
  - input: vllm serve org/model --enable-lora --max-loras 4
    expect: null
