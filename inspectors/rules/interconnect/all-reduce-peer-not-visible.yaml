summary: TensorRT-LLM's all-reduce plugin asks for peer access to a GPU that the process cannot see.
description: The GPU is on another node, or is hidden from this rank.
cases:
  - message: 'firstDeviceId, secondDeviceId): invalid device ordinal'
    runtime: tensorrt-llm
    title: The all-reduce plugin asks for peer access to a GPU that this process cannot see
    explanation: >-
      It expects a visible GPU for each rank of the node. An early development build of 0.11 counts the ranks of other
      nodes too, with custom all-reduce on or off.
    fix: >-
      Across nodes, upgrade to the 0.11.0 release or later, and rebuild. On one node, make every rank's GPU visible to
      all the ranks.
examples:
  - input: >-
      [TensorRT-LLM][ERROR] CUDA runtime error in cudaDeviceCanAccessPeer(&can, firstDeviceId, secondDeviceId): invalid
      device ordinal
    expect: a GPU that this process cannot see
  - input: '[TensorRT-LLM][ERROR] CUDA runtime error in cudaSetDevice(device): invalid device ordinal'
    expect: null
