summary: Prefix caching is on beside a feature that cannot work from cached blocks.
description: >-
  FastDeploy then refuses prompt log-probabilities and multimodal data. SGLang's radix cache needs another strategy for
  speculative decoding on a hybrid Mamba model.
cases:
  - message:
      - prompt_logprobs is not support{:text} prefix caching
      - requests containing multimodal data when prefix cache is enabled
    runtime: fastdeploy
    fails_at: request
    title: The request uses prompt_logprobs or multimodal data, and prefix caching is on
    explanation: This release cannot serve either from cached blocks. Prefix caching is on by default from 2.3.
    fix: Start the server with --no-enable-prefix-caching, which costs prefix reuse.
  - message: is not compatible with radix cache when using --mamba-scheduler-strategy
    runtime: sglang
    title: Speculative decoding on a hybrid Mamba model conflicts with the radix cache's default strategy
    explanation: The no_buffer strategy keeps no recurrent state to return to when a draft is rejected.
    fix: Add --mamba-scheduler-strategy extra_buffer and set SGLANG_ENABLE_SPEC_V2=1, or add --disable-radix-cache.
examples:
  - input: 'ValueError: prompt_logprobs is not support when prefix caching is enabled.'
    expect: The request uses prompt_logprobs or multimodal data, and prefix caching is on
  - input: >-
      ValueError: Speculative decoding for Qwen3NextForCausalLM is not compatible with radix cache when using
      --mamba-scheduler-strategy no_buffer.
    expect: Speculative decoding on a hybrid Mamba model conflicts with the radix cache's default strategy
  - input: python -m fastdeploy.entrypoints.openai.api_server --model org/model --enable-prefix-caching
    expect: null
