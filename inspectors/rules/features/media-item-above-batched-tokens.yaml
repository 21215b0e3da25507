summary: One image or video needs more tokens than the max batched tokens.
description: Some models attend to a whole image at once, so vLLM cannot split it between steps, and refuses to start.
cases:
  - message: max_tokens_per_mm_item ({item}) is larger than max_num_batched_tokens ({step})
    runtime: vllm
    quotes: [max_num_batched_tokens]
    title: One image or video takes up to {item} tokens, and the max batched tokens are only {step}
    explanation: This model's media cannot be split between steps.
    fix: Set --max-num-batched-tokens to {item} or more. The profiling run then takes more memory from the KV cache.
examples:
  - input: >-
      ValueError: Chunked MM input disabled but max_tokens_per_mm_item (2496) is larger than max_num_batched_tokens
      (2048).
    expect: One image or video takes up to 2496 tokens
  - input: vllm serve org/model --disable-chunked-mm-input --max-num-batched-tokens 8192
    expect: null
