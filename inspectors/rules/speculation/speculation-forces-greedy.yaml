summary: TensorRT-LLM ignores a request's sampling settings while it speculates.
description: Some kinds of speculative decoding are greedy unless `allow_advanced_sampling` is set.
cases:
  - message: please set allow_advanced_sampling=True
    runtime: tensorrt-llm
    severity: info
    title: Speculative decoding makes every request greedy, whatever its temperature
    explanation: This kind of speculation samples only when it is told to.
    fix: 'Set allow_advanced_sampling: true under speculative_config, if requests need sampling.'
examples:
  - input: >-
      [01/02/2026-10:00:00] [TRT-LLM] [W] Falling back to greedy decoding. If you want to use non-greedy sampling,
      please set allow_advanced_sampling=True.
    expect: 'Set allow_advanced_sampling: true'
  - input: '[01/02/2026-10:00:00] [TRT-LLM] [W] Attention workspace size is not enough'
    expect: null
