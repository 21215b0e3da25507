summary: Beam search is combined with speculative decoding.
description: Draft tokens continue a single sequence, and beam search keeps several.
cases:
  - message:
      - Can't use speculative decoding with beam search
      - Beam width > 1 is not yet supported with speculative
    runtime: tensorrt-llm
    settings: {request.beam_width: {not: [1]}, request.num_draft_tokens: true}
    fails_at: request
    title: Speculative decoding is combined with beam search
    explanation: Draft tokens are verified against one beam only.
    fix: Set beam_width and max_beam_width to 1, or turn speculative decoding off.
  - message:
      - Beam search not supported in speculative decoding
      - Worker does not support beam search
    runtime: vllm
    fails_at: request
    title: Beam search is combined with speculative decoding
    explanation: Draft tokens are verified against one sequence for each request.
    fix: Send requests without use_beam_search, and with n and best_of at 1; or turn speculative decoding off.
examples:
  - input: |
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      parameters: { key: "max_beam_width" value: { string_value: "2" } }
      {"text_input": "Hi", "beam_width": 2, "num_draft_tokens": 4}
    expect: combined with beam search
  - input: '[TensorRT-LLM][ERROR] Assertion failed: Can''t use speculative decoding with beam search'
    expect: combined with beam search
  - input: 'AssertionError: Beam search not supported in speculative decoding'
    expect: without use_beam_search
  - input: vllm serve org/model --speculative-model org/draft --num-speculative-tokens 3
    expect: null
  - input: |
      name: "tensorrt_llm"
      backend: "tensorrtllm"
      parameters: { key: "gpt_model_type" value: { string_value: "inflight_fused_batching" } }
      {"text_input": "Hi", "beam_width": 1, "num_draft_tokens": 4}
    expect: null
