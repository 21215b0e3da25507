summary: One process creates a second engine while the first one's state is still there.
description: The parallel groups and the memory pool of sleep mode are global, so an engine needs a process to itself.
cases:
  - message:
      - text: parallel group is already initialized
        generic: true
      - text: parallel group already initialized, but of unexpected size
        generic: true
      - text: world group already initialized with a different
        generic: true
    runtime: vllm
    title: A second engine is created in a process that still holds the first one's parallel groups
    explanation: >-
      The groups are global, so a second LLM, a notebook cell that is run again, or a trainer's own set-up clashes.
    fix: >-
      Run each engine in a process of its own, and restart a notebook's kernel. Or delete the first and call
      destroy_model_parallel() and destroy_distributed_environment() from vllm.distributed.
  - message: Sleep mode can only be used for one instance
    runtime: vllm
    title: Two engines in one process both use sleep mode
    explanation: Sleep mode has one memory pool for the whole process.
    fix: Run each engine in a process of its own, or turn enable_sleep_mode off for one.
examples:
  - input: |
      pip install vllm==0.11.0
      vllm serve org/model
      AssertionError: data parallel group is already initialized
    expect: A second engine is created in a process that still holds the first one's parallel groups
  - input: 'AssertionError: Sleep mode can only be used for one instance per process.'
    expect: Two engines in one process both use sleep mode
  - input: vllm serve org/model --enable-sleep-mode
    expect: null
