summary: A request's encoder input is longer than the encoder engine was built for.
description: An encoder-decoder model has two engines, and both are built with a limit on the encoder's input.
cases:
  - message: Encoder length ({given}) exceeds maximum encoder input length ({most})
    runtime: tensorrt-llm
    fails_at: request
    title: The encoder's input has {given} positions, and its engine was built for {most}
    explanation: >-
      The limit is the encoder engine's max_input_len. For Whisper it is counted in mel frames, 3,000 for 30 seconds.
    fix: >-
      Shorten the input, or rebuild the encoder with --max_input_len {given} and the decoder with
      --max_encoder_input_len {given}.
examples:
  - input: '[TensorRT-LLM][ERROR] Assertion failed: Encoder length (3000) exceeds maximum encoder input length (1024)'
    expect: --max_input_len 3000
  - input: '[TensorRT-LLM][INFO] TRTGptModel maxInputLen: 1024'
    expect: null
