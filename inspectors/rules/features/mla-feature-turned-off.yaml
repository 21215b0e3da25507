summary: TensorRT-LLM turns KV cache reuse or chunked prefill off for a model with MLA.
description: >-
  With multi-head latent attention (MLA), as in DeepSeek's models, both features need Hopper or Blackwell. The server
  starts without them.
cases:
  - message: KV cache reuse for MLA can only be enabled
    runtime: tensorrt-llm
    severity: info
    title: >-
      KV cache reuse is turned off, because this GPU or cache type cannot reuse the blocks of latent attention (MLA)
    explanation: Every prompt is then computed in full.
    fix: To get reuse, run on Hopper or Blackwell with an unquantised or FP8 KV cache.
  - message: Chunked Prefill for MLA can only be enabled
    runtime: tensorrt-llm
    severity: warning
    title: Chunked prefill is turned off, because this GPU does not support it with latent attention (MLA)
    explanation: A prompt must then fit in max_num_tokens.
    fix: Raise max_num_tokens to the longest prompt, or run on Hopper or Blackwell.
examples:
  - input: '[01/02/2026-10:00:00] [TRT-LLM] [W] KV cache reuse for MLA can only be enabled on SM90/SM100'
    expect: KV cache reuse is turned off
  - input: '[01/02/2026-10:00:00] [TRT-LLM] [W] Chunked Prefill for MLA can only be enabled on SM90/SM100'
    expect: Chunked prefill is turned off
  - input: trtllm-serve deepseek-ai/DeepSeek-V2-Lite --enable_chunked_prefill
    expect: null
