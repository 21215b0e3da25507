summary: Beam search is used on a server that runs speculative decoding.
description: Draft tokens continue a single sequence, and beam search keeps several.
cases:
  - message:
      - Beam search not supported in speculative decoding
      - Worker does not support beam search
    runtime: vllm
    title: Beam search is combined with speculative decoding
    explanation: Draft tokens are verified against one sequence for each request.
    fix: Send requests without use_beam_search, and with n and best_of at 1; or turn speculative decoding off.
examples:
  - input: 'AssertionError: Beam search not supported in speculative decoding'
    expect: Beam search is combined with speculative decoding
  - input: vllm serve org/model --speculative-model org/draft --num-speculative-tokens 3
    expect: null
