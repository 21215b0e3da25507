summary: A setting that depends on chunked prefill is used with chunked prefill off.
description: >-
  vLLM refuses to start with concurrent partial prefills, or with prefix caching for Mamba layers, unless prompts are
  chunked.
cases:
  - message:
      - Chunked prefill must be enabled to set max_num_partial
      - Chunked prefill is required for mamba cache mode
      - Chunked prefill is required for Mamba prefix caching
    runtime: vllm
    title: A setting that needs chunked prefill is used with chunked prefill off
    explanation: Concurrent partial prefills, and prefix caching for Mamba layers, both work on chunks.
    fix: Add --enable-chunked-prefill, and remove --no-enable-chunked-prefill.
examples:
  - input: 'ValueError: Chunked prefill must be enabled to set max_num_partial_prefills > 1.'
    expect: A setting that needs chunked prefill is used with chunked prefill off
  - input: vllm serve org/model --no-enable-chunked-prefill
    expect: null
