summary: Another process freed GPU memory while the server measured its own.
description: >-
  vLLM sizes its KV cache from the free memory before and after a profiling run, and stops if there is more afterwards.
cases:
  - message: Error in memory profiling.
    runtime: vllm
    title: Another process on the same GPU released memory during the server's memory profiling
    explanation: >-
      vLLM compares the free memory before and after its profiling run. A server that starts or stops beside it, or an
      earlier engine that is still being cleaned up, spoils the measurement.
    fix: >-
      Start the instances one at a time, each after the last is ready, and wait for an old one to exit. Or give this one
      a GPU of its own with CUDA_VISIBLE_DEVICES.
examples:
  - input: 'AssertionError: Error in memory profiling. Initial free memory 9.1 GiB, current free memory 12.0 GiB.'
    expect: released memory during the server's memory profiling
  - input: |
      INFO 01-02 10:00:00 [api_server.py:1] vLLM API server version 0.8.5
      INFO 01-02 10:00:20 [worker.py:267] Memory profiling takes 1.20 seconds
    expect: null
