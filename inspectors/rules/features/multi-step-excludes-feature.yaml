summary: Multi-step scheduling is on beside a feature that needs the scheduler after each token.
description: '`--num-scheduler-steps` belongs to vLLM''s V0 engine.'
cases:
  - message: Speculative decoding is not supported with multi-step
    runtime: vllm
    settings:
      num_scheduler_steps: {not: [1]}
      speculative_config|speculative_model|speculative_config.method|speculative_config.model: true
    title: Speculative decoding is combined with multi-step scheduling
    explanation: Both decide several tokens in one step, and vLLM refuses to start with the two.
    fix: Remove --num-scheduler-steps.
    patch: {num_scheduler_steps: null}
  - message:
      - ogits processors are not supported in multi-step
      - Logits Processors are not supported in multi-step
      - Multi-Step Chunked-Prefill is not supported for pipeline
    runtime: vllm
    quotes: [num_scheduler_steps]
    title: >-
      Multi-step scheduling does not support guided decoding, logits processors, or chunked prefill with pipeline stages
    explanation: >-
      Multi-step scheduling samples several tokens without returning to the scheduler. Tool calls use guided decoding
      too.
    fix: Remove --num-scheduler-steps.
    patch: {num_scheduler_steps: null}
examples:
  - input: |
      pip install vllm==0.6.6
      vllm serve org/model --num-scheduler-steps 8 --speculative-model org/draft --num-speculative-tokens 3
    expect: Speculative decoding is combined with multi-step scheduling
  - input: 'ValueError: Speculative decoding is not supported with multi-step (--num-scheduler-steps > 1)'
    expect: Speculative decoding is combined with multi-step scheduling
  - input: 'AssertionError: Logits Processors are not supported in multi-step decoding'
    expect: Multi-step scheduling does not support guided decoding, logits processors
  - input: |
      pip install vllm==0.6.6
      vllm serve org/model --num-scheduler-steps 1 --speculative-model org/draft --num-speculative-tokens 3
    expect: null
