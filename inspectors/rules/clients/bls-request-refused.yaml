summary: TensorRT-LLM's BLS model cannot do what a request asks for.
description: >-
  It accumulates tokens for one beam only, and speculates only on a single text prompt, with a draft model that its
  config names.
cases:
  - message: Accumulation of tokens is only implemented for beam width
    runtime: tensorrt-llm
    fails_at: request
    title: The BLS model accumulates tokens, which does not work with beam search
    explanation: accumulate_tokens is implemented for a beam width of 1 alone, so the request fails.
    fix: Set accumulate_tokens to "false" in the BLS model, or send a beam_width of 1.
  - message:
      - speculative decoding is not supported with batch size > 1
      - Speculative decoding does not support batch size > 1
      - Multimodal and speculative decoding is not currently supported
    runtime: tensorrt-llm
    fails_at: request
    title: The BLS model cannot speculate on a batched or multimodal request
    explanation: The BLS model's speculation loop handles one text prompt at a time.
    fix: Send one text prompt in each request, or leave num_draft_tokens out.
  - message: cannot perform speculative decoding without draft model
    runtime: tensorrt-llm
    fails_at: request
    title: The request has num_draft_tokens, but the BLS model names no draft model
    explanation: The BLS model runs the draft model itself, and needs its name.
    fix: Set tensorrt_llm_draft_model_name in the BLS model's config.pbtxt, or leave num_draft_tokens out.
examples:
  - input: 'tritonclient.utils.InferenceServerException: Accumulation of tokens is only implemented for beam width = 1'
    expect: does not work with beam search
  - input: >-
      tritonclient.utils.InferenceServerException: Multimodal and speculative decoding is not currently supported
    expect: batched or multimodal request
  - input: 'tritonclient.utils.InferenceServerException: cannot perform speculative decoding without draft model'
    expect: Set tensorrt_llm_draft_model_name
  - input: |-
      name: "tensorrt_llm_bls"
      backend: "python"
      parameters: { key: "accumulate_tokens" value: { string_value: "true" } }
    expect: null
