summary: One image, video or audio clip has more tokens than the encoder cache holds.
description: >-
  vLLM sizes that cache at start-up, to the larger of `--max-num-batched-tokens` and the largest item that it expects of
  the model. That estimate is too low for some models, and for long audio.
sources:
  - https://github.com/vllm-project/vllm/issues/34040
cases:
  - message:
      text: 'exceeds the pre-allocated encoder cache size '
      pattern: (?P<kind>\w+) item with (?:length )?(?P<tokens>\d+)[a-z ]{0,20}, which exceeds [a-z -]{1,40} (?P<limit>\d+)
    runtime: vllm
    fails_at: request
    quotes:
      - max_num_batched_tokens
    title: One {kind} item has {tokens} tokens, and the encoder cache holds {limit}
    explanation: An item is encoded whole, and the cache for that is sized at start-up.
    fix: >-
      Raise --max-num-batched-tokens to {tokens} or more, which enlarges the encoder cache and takes memory from the KV
      cache. Or send a smaller or shorter item.
examples:
  - input: >-
      ValueError: The decoder prompt contains a(n) image item with length 6042, which exceeds the pre-allocated encoder
      cache size 4800.
    expect: One image item has 6042 tokens, and the encoder cache holds 4800
  - input: |
      vllm serve org/model
      INFO Encoder cache will be initialized with a budget of 4800 tokens
    expect: null
