summary: A request has a sampling field that speculative decoding does not support.
description: Only that request fails. In Edge-LLM, a request can turn speculative decoding off for itself.
cases:
  - message: sampling parameters are not yet supported with speculative decoding
    runtime: vllm
    settings:
      request.min_p: {not: [0]}
      speculative_config|speculative_model|speculative_config.method|speculative_config.model: true
    versions: {before: '0.35', since: '0.14'}
    fails_at: request
    title: The request uses min_p, logit_bias or min_tokens, which speculative decoding does not support
    explanation: Draft tokens are verified without those settings, so the request is refused.
    fix: Leave them out of the request, or start the server without --speculative-config.
  - message: logit_bias is not supported while speculative decoding is enabled
    runtime: edge-llm
    fails_at: request
    title: A request has logit_bias while speculative decoding is on
    explanation: This release cannot bias a draft's tokens.
    fix: Set disable_spec_decode to true for that request, or remove logit_bias.
examples:
  - input: |
      pip install vllm==0.17.0
      vllm serve org/model --speculative-config '{"method": "ngram", "num_speculative_tokens": 3}'
      {"messages": [{"role": "user", "content": "Hi"}], "min_p": 0.1}
    expect: The request uses min_p, logit_bias or min_tokens
  - input: 'ValueError: The min_p and logit_bias sampling parameters are not yet supported with speculative decoding.'
    expect: The request uses min_p, logit_bias or min_tokens
  - input: >-
      [15:34:05.597] [ERROR] [llm_inference.cpp:66:main] logit_bias is not supported while speculative decoding is
      enabled
    expect: Set disable_spec_decode to true
  - input: |
      pip install vllm==0.17.0
      vllm serve org/model --speculative-config '{"method": "ngram", "num_speculative_tokens": 3}'
      {"messages": [{"role": "user", "content": "Hi"}], "min_p": 0.0}
    expect: null
