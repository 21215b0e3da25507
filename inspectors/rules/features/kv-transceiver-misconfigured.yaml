summary: A TensorRT-LLM worker's KV cache transceiver is off, or has a buffer of the wrong size.
description: In disaggregated serving, the transceiver moves the KV cache from a context worker to a generation worker.
cases:
  - message: kv_cache_transceiver is disabled, please set
    runtime: tensorrt-llm
    fails_at: request
    title: A disaggregated request reached a worker that has no KV cache transceiver
    explanation: Context and generation workers pass the cache to each other, and that is off by default.
    fix: 'Add cache_transceiver_config with backend: DEFAULT to the options YAML of every worker, and restart them.'
  - message: 'Assertion failed: maxNumTokens.value() % tokensPerBlock == 0'
    runtime: tensorrt-llm
    title: max_tokens_in_buffer of the KV cache transceiver is not a whole number of KV blocks
    explanation: The transfer buffer is cut into blocks, which hold 32 tokens by default.
    fix: Round max_tokens_in_buffer under cache_transceiver_config up to a multiple of tokens_per_block.
examples:
  - input: >-
      AssertionError: kv_cache_transceiver is disabled, please set 'cache_transceiver_config: backend:<backend_type>` in
      config file
    expect: has no KV cache transceiver
  - input: '[TensorRT-LLM][ERROR] Assertion failed: maxNumTokens.value() % tokensPerBlock == 0'
    expect: Round max_tokens_in_buffer
  - input: '[TensorRT-LLM][ERROR] Assertion failed: maxNumTokens.value() > 0'
    expect: null
