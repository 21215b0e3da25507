summary: Speculative decoding is set up for a longer context than the draft model declares.
description: Draft models, and EAGLE heads above all, often declare a much shorter context than their target.
cases:
  - message: speculative_max_model_len={asked} cannot be larger than {:word}_max_model_len={limit}
    runtime: vllm
    title: The speculative max_model_len of {asked} is above a model's own length of {limit}
    explanation: The length may be no longer than the draft model's context, nor the target's.
    fix: Set max_model_len in --speculative-config to {limit} or less, or leave it out.
  - message: 'ValueError: Warning: Target model''s context_length ({target}) is greater than the derived context_length ({draft})'
    runtime: sglang
    title: The draft model's context is {draft} tokens, below the target model's {target}
    explanation: >-
      SGLang gives the draft the target's context length, and refuses one above the draft's own config. EAGLE heads
      often declare only 2,048.
    fix: >-
      Set SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN=1: the target verifies every token, so long prompts lose only speed.
      Or set --context-length to {draft}.
examples:
  - input: 'ValueError: speculative_max_model_len=8192 cannot be larger than draft_max_model_len=2048'
    expect: The speculative max_model_len of 8192 is above a model's own length of 2048
  - input: >-
      ValueError: Warning: Target model's context_length (131072) is greater than the derived context_length (2048).
    expect: The draft model's context is 2048 tokens, below the target model's 131072
  - input: >-
      python -m sglang.launch_server --model-path org/model --speculative-algorithm EAGLE --speculative-draft-model-path
      org/draft --context-length 2048
    expect: null
