summary: Chunked prefill is on beside a feature that this release cannot combine with it.
description: >-
  Early releases of vLLM refuse it with a sliding window, prefix caching, speculative decoding or LoRA. The newest
  release allows all of these, so the launch alone shows the fault only when the inputs give the version.
cases:
  - message: Chunked prefill is not supported with sliding window
    runtime: vllm
    title: Chunked prefill is on for a model with a sliding window, which the old block manager does not support
    explanation: Chunked prefill also turns itself on for contexts above 32,768 tokens.
    fix: Add --use-v2-block-manager or --disable-sliding-window, pass --enable-chunked-prefill=False, or upgrade.
  - message: chunked prefill cannot be used with prefix caching
    runtime: vllm
    settings: {enable_chunked_prefill: true, enable_prefix_caching: true}
    versions: {before: 0.5.5}
    fails_at: serving
    title: Chunked prefill and prefix caching are both on, and this release supports only one at a time
    explanation: The first request with a cached prefix stops the engine.
    fix: Remove --enable-prefix-caching or pass --enable-chunked-prefill=False, or upgrade to vLLM 0.6 or later.
    patch: {enable_prefix_caching: null}
  - message:
      - Speculative decoding and chunked prefill are currently
      - Chunked prefill and EAGLE are not compatible
    runtime: vllm
    settings: {enable_chunked_prefill: true, speculative_model: true}
    versions: {before: 0.6.4}
    title: Speculative decoding and chunked prefill are both on, and this release supports only one at a time
    explanation: Chunked prefill also turns itself on for contexts above 32,768 tokens.
    fix: Turn chunked prefill off with --enable-chunked-prefill=False, or upgrade to the V1 engine.
    patch: {enable_chunked_prefill: null}
  - message: LoRA is not supported with chunked prefill
    runtime: vllm
    settings: {enable_chunked_prefill: true, enable_lora: true}
    versions: {before: 0.6.4, since: 0.5.1}
    title: LoRA and chunked prefill are both on, and this release supports only one at a time
    explanation: Chunked prefill also turns itself on for contexts above 32,768 tokens.
    fix: Turn chunked prefill off with --enable-chunked-prefill=False, or upgrade to vLLM 0.8 or later.
    patch: {enable_chunked_prefill: null}
examples:
  - input: 'ValueError: Chunked prefill is not supported with sliding window.'
    expect: Chunked prefill is on for a model with a sliding window
  - input: |
      pip install vllm==0.5.4
      vllm serve org/model --enable-prefix-caching --enable-chunked-prefill
    expect: Chunked prefill and prefix caching are both on
  - input: 'RuntimeError: chunked prefill cannot be used with prefix caching now.'
    expect: Chunked prefill and prefix caching are both on
  - input: |
      pip install vllm==0.5.4
      vllm serve org/model --speculative-model org/draft --use-v2-block-manager --enable-chunked-prefill
    expect: Speculative decoding and chunked prefill are both on
  - input: >-
      ValueError: Speculative decoding and chunked prefill are currently mutually exclusive
      (enable_chunked_prefill=True).
    expect: Speculative decoding and chunked prefill are both on
  - input: |
      pip install vllm==0.6.3
      vllm serve org/model --enable-lora --enable-chunked-prefill
    expect: LoRA and chunked prefill are both on
  - input: 'ValueError: LoRA is not supported with chunked prefill yet.'
    expect: LoRA and chunked prefill are both on
  - input: |
      pip install vllm==0.8.5
      vllm serve org/model --enable-lora --enable-chunked-prefill
    expect: null
  - input: vllm serve org/model --enable-lora --enable-chunked-prefill
    expect: null
