summary: The slots for draft tokens use up all of the max batched tokens.
description: vLLM reserves them for the max batch size, and refuses to start if no token is left to schedule.
cases:
  - message: based on the speculative decoding settings, which does not allow any tokens
    runtime: vllm
    title: --max-num-batched-tokens leaves no room once the draft tokens are reserved
    explanation: Each of the --max-num-seqs sequences holds slots for its draft tokens in every step.
    fix: Raise --max-num-batched-tokens, or lower --max-num-seqs or num_speculative_tokens.
examples:
  - input: >-
      ValueError: max_num_scheduled_tokens is set to 0 based on the speculative decoding settings, which does not allow
      any tokens to be scheduled.
    expect: --max-num-batched-tokens leaves no room once the draft tokens are reserved
  - input: >-
      vllm serve org/model --max-num-batched-tokens 8192 --speculative-config '{"method": "ngram",
      "num_speculative_tokens": 3}'
    expect: null
