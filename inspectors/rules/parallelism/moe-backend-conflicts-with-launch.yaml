summary: The backend for a mixture-of-experts model does not suit the rest of the launch.
description: >-
  In SGLang, some MoE backends take only certain expert-parallel sizes, two-batch overlap needs an all-to-all backend,
  and DeepEP's buffers limit the batch.
cases:
  - message: The expert parallel size must be 1 or the same as the tensor
    runtime: sglang
    title: This MoE backend needs --ep-size to be 1 or equal to --tp-size
    explanation: The backend cannot mix expert and tensor parallelism.
    fix: Set --ep-size to the value of --tp-size, or remove it.
  - message: When enabling two batch overlap, moe_a2a_backend cannot be
    runtime: sglang
    title: Two-batch overlap is on without an all-to-all backend for the experts
    explanation: The feature overlaps one batch's computation with the other's expert traffic.
    fix: Add --moe-a2a-backend deepep, or remove --enable-two-batch-overlap.
  - message: <= num_max_dispatch_tokens_per_rank'
    runtime: sglang
    title: A batch has more tokens than DeepEP's low-latency buffers hold for one rank
    explanation: The buffers are sized at start-up, for 128 tokens by default.
    fix: >-
      Lower --cuda-graph-max-bs-decode (--cuda-graph-max-bs before 0.5.14) and --max-running-requests, or raise
      SGLANG_DEEPEP_NUM_MAX_DISPATCH_TOKENS_PER_RANK, which takes GPU memory.
examples:
  - input: 'AssertionError: The expert parallel size must be 1 or the same as the tensor parallel size'
    expect: This MoE backend needs --ep-size to be 1 or equal to --tp-size
  - input: 'ValueError: When enabling two batch overlap, moe_a2a_backend cannot be ''none''.'
    expect: Two-batch overlap is on without an all-to-all backend for the experts
  - input: 'RuntimeError: Failed: Assertion error deep_ep.cpp:1105 ''x.size(0) <= num_max_dispatch_tokens_per_rank'''
    expect: A batch has more tokens than DeepEP's low-latency buffers hold for one rank
  - input: python -m sglang.launch_server --model-path org/model --moe-a2a-backend deepep --enable-two-batch-overlap
    expect: null
