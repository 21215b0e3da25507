summary: The server's `max_seq_len` gives way to the one that the engine was built with.
description: The server starts, and says so once in a warning.
cases:
  - message: max_seq_len [{given}] is overridden by build_config.max_seq_len [{built}]
    runtime: tensorrt-llm
    severity: info
    title: max_seq_len is {given} on the server, and the engine's {built} is used
    explanation: An engine's max sequence length is fixed when it is built.
    fix: Rebuild with --max_seq_len {given}, or leave the setting out.
examples:
  - input: >-
      [01/02/2026-10:00:00] [TRT-LLM] [W] max_seq_len [8192] is overridden by build_config.max_seq_len [4096] in
      build_config
    expect: Rebuild with --max_seq_len 8192
  - input: '[TensorRT-LLM][INFO] TRTGptModel maxSequenceLen: 4096'
    expect: null
