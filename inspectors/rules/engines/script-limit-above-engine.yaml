summary: An example script or the benchmark asks for more than the engine was built for.
description: An engine's batch size, lengths and beam width are fixed when it is built.
cases:
  - message:
      - assert max_batch_size <= model_config.
      - assert max_input_len <= model_config.
      - assert max_seq_len <= model_config.
      - assert max_beam_width <= model_config.
    runtime: tensorrt-llm
    title: The script asks for a larger batch, input, length or beam width than the engine was built for
    explanation: >-
      ModelRunnerCpp compares each with the engine's limit, and gives no message. run.py takes the batch size from the
      number of prompts.
    fix: Lower the value in the failing assertion, or rebuild the engine with that limit raised.
    folds:
      - AssertionError
  - message: max_num_tokens={built}, while trying to benchmark on {given} tokens
    runtime: tensorrt-llm
    title: The benchmark batches {given} tokens, and the engine's max_num_tokens is {built}
    explanation: The benchmark runs the batch size times the input length at once.
    fix: Lower the batch size or the input length, or rebuild with --max_num_tokens {given}.
examples:
  - input: "  File \"/app/tensorrt_llm/runtime/model_runner_cpp.py\", line 120, in from_dir\n    assert max_batch_size <= model_config.max_batch_size\nAssertionError"
    expect: The script asks for a larger batch
  - input: 'AssertionError: The engine is built with max_num_tokens=8192, while trying to benchmark on 16384 tokens'
    expect: rebuild with --max_num_tokens 16384
  - input: |-
      [TensorRT-LLM] TensorRT-LLM version: 0.12.0
          assert max_batch_size > 0
      AssertionError
    expect: null
