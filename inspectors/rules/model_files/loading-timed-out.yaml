summary: The server gave up waiting for its model to load.
description: >-
  A large model on a network volume, a first download or a first compilation can take longer than the time that the
  front end, or the other ranks, allow.
cases:
  - message:
      text: 'Error: Timed out waiting for engine'
      then: 's?(?: core processes to start| to send)'
    runtime: vllm
    certainty: likely
    title: Start-up timed out while the engine was still loading the model
    explanation: Slow storage or a download is the usual reason. A rank that crashed or hangs looks the same from here.
    fix: Raise VLLM_ENGINE_READY_TIMEOUT_S, to 1800 say. Download the weights to a local disk beforehand.
  - message: TP rank {rank} could finish the model loading, but there are other ranks
    runtime: sglang
    certainty: likely
    title: Some ranks loaded the weights, and timed out waiting for the others
    explanation: Slow storage or a download is the usual reason. A rank that crashed or hangs looks the same from here.
    fix: Look in the other nodes' logs for an error. Download the weights to a local disk beforehand.
examples:
  - input: 'TimeoutError: Timed out waiting for engine core processes to start. Waited 600s'
    expect: while the engine was still loading
  - input: >-
      ValueError: TP rank 0 could finish the model loading, but there are other ranks that didn't finish loading.
    expect: timed out waiting for the others
  - input: 'vllm serve org/model --port 8000'
    expect: null
