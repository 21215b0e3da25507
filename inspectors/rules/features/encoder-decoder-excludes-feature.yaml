summary: An encoder-decoder model is served with a feature that the runtime lacks for such models.
description: vLLM's V0 engine runs these models with few of its optional features.
cases:
  - message:
      - for encoder/decoder models is not currently supported
      - LoRA is currently not currently supported with encoder/decoder
      - ism is not currently supported with encoder/decoder
      - ding is not currently supported with encoder/decoder
    runtime: vllm
    title: An encoder-decoder model is run with a feature that the V0 engine lacks for such models
    explanation: >-
      V0 has no prefix caching, chunked prefill, LoRA, pipeline parallelism or speculative decoding for them.
    fix: Turn off the feature that the quoted line names.
examples:
  - input: 'NotImplementedError: Prefix caching for encoder/decoder models is not currently supported.'
    expect: An encoder-decoder model is run with a feature that the V0 engine lacks for such models
  - input: vllm serve org/model --enable-prefix-caching
    expect: null
