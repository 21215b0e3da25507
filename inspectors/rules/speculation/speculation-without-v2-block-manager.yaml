summary: Speculative decoding is on without the block manager that it needs.
description: vLLM's V2 block manager is the default only from 0.6.3.
cases:
  - message: Speculative decoding requires usage of the V2 block manager
    runtime: vllm
    settings: {speculative_model: true}
    absent: [use_v2_block_manager]
    versions: {before: 0.6.3, since: 0.4.2}
    title: Speculative decoding is on without the V2 block manager
    explanation: This release reserves slots for draft tokens only with that manager.
    fix: Add --use-v2-block-manager.
examples:
  - input: |
      pip install vllm==0.5.4
      vllm serve org/model --speculative-model org/draft
    expect: Speculative decoding is on without the V2 block manager
  - input: >-
      ValueError: Speculative decoding requires usage of the V2 block manager. Enable it with --use-v2-block-manager.
    expect: Speculative decoding is on without the V2 block manager
  - input: |
      pip install vllm==0.5.4
      vllm serve org/model --speculative-model org/draft --use-v2-block-manager
    expect: null
