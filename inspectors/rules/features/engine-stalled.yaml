summary: A step, or a message between the server's processes, took longer than its timeout.
description: >-
  The timeout is seldom the cause: a kernel was being compiled, a prompt was very long, or a rank hung. This is reported
  only when the log names no other cause.
sources:
  - https://github.com/vllm-project/vllm/issues/37250
  - https://github.com/vllm-project/vllm/issues/5901
  - https://github.com/sgl-project/sglang/issues/22511
cases:
  - message: RPC call to {:word} timed out
    runtime: vllm
    certainty: possible
    last_resort: true
    quotes: [tensor_parallel_size]
    title: A worker did not finish one step in time, so the engine stopped
    explanation: Early on, kernels may be compiling. Later, a GPU kernel or the communication between ranks has hung.
    fix: >-
      If it is in the first requests, raise VLLM_EXECUTE_MODEL_TIMEOUT_SECONDS from its default of 300. If it hangs with
      several GPUs, add --disable-custom-all-reduce and set NCCL_P2P_DISABLE=1; --enforce-eager rules out the CUDA
      graphs.
  - message: Engine iteration timed out
    runtime: vllm
    certainty: possible
    last_resort: true
    quotes: [tensor_parallel_size]
    title: One engine iteration took longer than its timeout, so the engine stopped
    explanation: >-
      A very long prompt, a large image or a grammar being compiled can take that long. Otherwise a rank has hung.
    fix: >-
      Raise VLLM_ENGINE_ITERATION_TIMEOUT_S from its default of 60, and turn chunked prefill on. If it hangs with
      several GPUs, add --disable-custom-all-reduce and set NCCL_P2P_DISABLE=1; --enforce-eager rules out the CUDA
      graphs.
  - message: No heartbeat received from MQLLMEngine
    runtime: vllm
    certainty: possible
    last_resort: true
    title: The engine's process sent no heartbeat in time, so the API server gave up on it
    explanation: One long step keeps the engine from answering. Its process may also have died.
    fix: Raise VLLM_RPC_TIMEOUT from its default of 10000 (ms), or add --disable-frontend-multiprocessing, or upgrade.
  - message: RayChannelTimeoutError
    runtime: vllm
    certainty: possible
    last_resort: true
    title: A pipeline stage did not answer within the timeout of Ray's compiled graph
    explanation: A long prefill can exceed it, and so can a slow or broken link between nodes.
    fix: >-
      Raise RAY_CGRAPH_get_timeout (seconds) on every node. If it still hangs, check NCCL_SOCKET_IFNAME, or use
      --distributed-executor-backend mp.
  - message: get a response from detokenizer for last {seconds} seconds
    runtime: sglang
    severity: warning
    certainty: possible
    last_resort: true
    title: The scheduler produced no token for {seconds} seconds, so the health check failed
    explanation: >-
      The check generates a token. A long prefill or a kernel being compiled delays it; if it never recovers, a rank has
      hung.
    fix: >-
      Raise SGLANG_HEALTH_CHECK_TIMEOUT and the probe's own timeout, or lower --chunked-prefill-size. If it never
      recovers, look for a watchdog or NCCL error on each rank, and try --disable-custom-all-reduce.
examples:
  - input: 'TimeoutError: RPC call to sample_tokens timed out.'
    expect: A worker did not finish one step in time, so the engine stopped
  - input: ERROR 10-30 11:47:32 async_llm_engine.py:656] Engine iteration timed out. This should never happen!
    expect: One engine iteration took longer than its timeout, so the engine stopped
  - input: ERROR 10-30 11:47:32 client.py:250] TimeoutError('No heartbeat received from MQLLMEngine')
    expect: The engine's process sent no heartbeat in time, so the API server gave up on it
  - input: 'ray.exceptions.RayChannelTimeoutError: System error: Timed out waiting for object available to read.'
    expect: A pipeline stage did not answer within the timeout of Ray's compiled graph
  - input: >-
      [2026-01-02 10:00:00] Health check failed. Server couldn't get a response from detokenizer for last 20 seconds.
    expect: The scheduler produced no token for 20 seconds, so the health check failed
  - input: |
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB
      TimeoutError: RPC call to execute_model timed out.
    expect: null
