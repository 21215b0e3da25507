summary: A request to Edge-LLM has `logit_bias` while speculative decoding is on.
description: A request can turn speculative decoding off for itself.
cases:
  - message: logit_bias is not supported while speculative decoding is enabled
    runtime: edge-llm
    fails_at: request
    title: A request has logit_bias while speculative decoding is on
    explanation: This release cannot bias a draft's tokens.
    fix: Set disable_spec_decode to true for that request, or remove logit_bias.
examples:
  - input: >-
      [15:34:05.597] [ERROR] [llm_inference.cpp:66:main] logit_bias is not supported while speculative decoding is
      enabled
    expect: Set disable_spec_decode to true
  - input: ./llm_inference --engineDir /engine --specDecode
    expect: null
