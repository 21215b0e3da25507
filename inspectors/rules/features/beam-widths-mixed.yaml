summary: Requests with different beam widths reach one TensorRT-LLM instance at the same time.
description: Each of them works alone, so the failure shows only under concurrent load.
cases:
  - message: All active requests must have same beam width
    runtime: tensorrt-llm
    fails_at: request
    title: Requests with different beam widths were batched together
    explanation: All requests in flight must have the same beam_width.
    fix: Send one beam_width from every client, or serve each width from a model instance of its own.
examples:
  - input: '[TensorRT-LLM][ERROR] Assertion failed: All active requests must have same beam width'
    expect: different beam widths were batched together
  - input: '[TensorRT-LLM][INFO] TRTGptModel maxBeamWidth: 4'
    expect: null
