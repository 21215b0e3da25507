summary: TensorRT-LLM refuses its `speculative_config`.
description: The decoding type is unknown, does not run on the chosen backend, or lacks its draft model.
cases:
  - message:
      - Path to EAGLE3 weights must be specified
      - Path to draft model must be specified
    runtime: tensorrt-llm
    title: speculative_config names no draft model
    explanation: EAGLE and draft-target speculation load a second set of weights.
    fix: Set speculative_model_dir (later speculative_model) under speculative_config to the draft's folder.
  - message: 'Error: Invalid decoding type: {kind:word}'
    runtime: tensorrt-llm
    title: decoding_type {kind} is not one that this release knows
    explanation: The name is case-sensitive, and later releases add more.
    fix: >-
      Set decoding_type under speculative_config to MTP, Eagle, NGram or DraftTarget. EAGLE-3 is Eagle before it had a
      name of its own.
  - message: Speculation type {kind:word} does not support backend {backend:word}
    runtime: tensorrt-llm
    title: '{kind} speculation does not run on the {backend} back end'
    explanation: Medusa and lookahead need an engine. MTP, NGram and draft-target run only on the PyTorch back end.
    fix: Change --backend, or choose a decoding_type that this back end has.
examples:
  - input: 'ValueError: Path to EAGLE3 weights must be specified.'
    expect: names no draft model
  - input: 'ValueError: Invalid decoding type: eagle3'
    expect: decoding_type eagle3 is not one
  - input: 'ValueError: Speculation type Medusa does not support backend pytorch'
    expect: Medusa speculation does not run on the pytorch
  - input: trtllm-serve org/model --backend pytorch
    expect: null
