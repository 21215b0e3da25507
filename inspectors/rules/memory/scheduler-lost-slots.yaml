summary: The scheduler's count of its KV slots or request slots does not add up, and it stops.
description: The message speaks of memory, but the GPU has not run out, and a lower memory fraction does not help.
sources:
  - https://github.com/sgl-project/sglang/issues/6888
  - https://github.com/sgl-project/sglang/issues/11970
cases:
  - message: 'ValueError: {:text}memory leak detected!'
    runtime: sglang
    quotes: [speculative_algorithm, enable_mixed_chunk, enable_hierarchical_cache]
    title: SGLang's idle check found KV slots that are neither free nor cached, and stopped the server
    explanation: >-
      This is a fault in its bookkeeping, and not a lack of GPU memory. It mostly shows with speculative decoding, mixed
      chunks, pages of several tokens or hybrid models.
    fix: >-
      Upgrade. Until then, drop the one of those features that is on, or add --disable-radix-cache. In releases that
      have it, SGLANG_ENABLE_STRICT_MEM_CHECK_DURING_IDLE=0 makes it a warning.
  - message: alloc_req_slots runs out of memory
    runtime: sglang
    quotes: [max_running_requests]
    title: The scheduler admitted more requests than it has slots for
    explanation: The table of running requests, or a hybrid model's state pool, was full.
    fix: Set --max-running-requests lower than it is now. For a hybrid model, raise --max-mamba-cache-size.
examples:
  - input: 'ValueError: pool memory leak detected! [full] total=9116160, available=768'
    expect: SGLang's idle check found KV slots that are neither free nor cached
  - input: 'ValueError: token_to_kv_pool_allocator memory leak detected! available_size=644'
    expect: SGLang's idle check found KV slots that are neither free nor cached
  - input: >-
      RuntimeError: alloc_req_slots runs out of memory. Please set a smaller number for `--max-running-requests`.
    expect: The scheduler admitted more requests than it has slots for
  - input: |
      python -m sglang.launch_server --model-path org/model
      UserWarning: req_to_token_pool memory leak detected!
    expect: null
