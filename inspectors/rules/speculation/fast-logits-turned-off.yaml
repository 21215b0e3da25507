summary: Triton's TensorRT-LLM backend turns `speculative_decoding_fast_logits` off.
description: The draft model passes its logits to the target over MPI, so both must be started by one `mpirun`.
cases:
  - message: Disabling fast logits
    runtime: tensorrt-llm
    severity: warning
    title: speculative_decoding_fast_logits is set, and the backend turned it off
    explanation: Fast logits work only in orchestrator mode, with every process started by MPI.
    fix: Launch with --multi-model --disable-spawn-processes, and give each model its participant_ids.
examples:
  - input: '[TensorRT-LLM][WARNING] Disabling fast logits.'
    expect: --multi-model --disable-spawn-processes
  - input: '[TensorRT-LLM][WARNING] speculative_decoding_fast_logits is not specified, will be set to false'
    expect: null
