summary: '`trtllm-serve` or the LLM class runs an engine without a tokenizer.'
description: The folder of an engine or of a converted checkpoint holds none, so it must be given separately.
cases:
  - message: tokenizer is required to reset end_id
    runtime: tensorrt-llm
    fails_at: request
    title: The server has no tokenizer, so it cannot tell which token ends an answer
    explanation: An engine's or a checkpoint's folder holds no tokenizer. The server starts, and every request fails.
    fix: Give the Hugging Face model's folder as --tokenizer (tokenizer= in a script), or send an end_id.
examples:
  - input: >-
      ValueError: tokenizer is required to reset end_id if it is None, or you can explicitly specify the end_id for
      sampling_params
    expect: The server has no tokenizer
  - input: trtllm-serve /engine --tokenizer org/model
    expect: null
