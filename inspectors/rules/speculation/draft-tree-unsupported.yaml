summary: EAGLE drafts a tree of tokens, and the attention backend can verify only a chain.
description: In SGLang, a `--speculative-eagle-topk` above 1 makes a tree.
cases:
  - message:
      - is unstable and produces incorrect results for paged attention
      - only supports topk = 1 for speculative decoding
    runtime: sglang
    settings:
      speculative_eagle_topk: {not: [1]}
      attention_backend: trtllm_mha
      speculative_algorithm|speculative_algo: true
    versions: {since: 0.5.5}
    title: --speculative-eagle-topk is above 1, which the attention backend or the page size does not allow
    explanation: >-
      A tree of drafts needs a page size of 1 or the flashinfer backend. trtllm_mha and Spec V2 take no tree.
    fix: Set --speculative-eagle-topk to 1, and --speculative-num-draft-tokens to --speculative-num-steps plus 1.
    patch: {speculative_eagle_topk: 1}
examples:
  - input: |
      pip install sglang==0.5.5
      python -m sglang.launch_server --model-path org/model --speculative-algorithm EAGLE --speculative-num-steps 3 --speculative-eagle-topk 4 --attention-backend trtllm_mha
    expect: --speculative-eagle-topk is above 1
  - input: 'ValueError: trtllm_mha backend only supports topk = 1 for speculative decoding.'
    expect: --speculative-eagle-topk is above 1
  - input: |
      pip install sglang==0.5.5
      python -m sglang.launch_server --model-path org/model --speculative-algorithm EAGLE --speculative-num-steps 3 --speculative-eagle-topk 4 --attention-backend flashinfer
    expect: null
