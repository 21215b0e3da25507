summary: A model that spans several GPUs has an instance group of the kind that binds it to one.
description: Triton's vLLM backend needs `KIND_MODEL` for tensor or pipeline parallelism.
cases:
  - message: KIND_GPU is currently for single-GPU models
    runtime: triton
    title: A vLLM model spans several GPUs, and its instance group is KIND_GPU
    explanation: KIND_GPU binds each instance to one GPU. vLLM has to place its ranks itself.
    fix: 'Set kind: KIND_MODEL and count: 1 in the model''s instance_group.'
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: ValueError: KIND_GPU is
      currently for single-GPU models, please specify KIND_MODEL
    expect: 'Set kind: KIND_MODEL'
  - input: |-
      name: "llm"
      backend: "vllm"
      instance_group { kind: KIND_MODEL }
    expect: null
