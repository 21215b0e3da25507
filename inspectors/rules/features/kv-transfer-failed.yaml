summary: With prefill and decoding on separate servers, the KV cache did not get from one to the other.
description: The server that reports it is usually the one that waited.
cases:
  - message: KVTransferError(bootstrap_room=
    runtime: sglang
    certainty: possible
    last_resort: true
    title: The KV cache could not be passed from the prefill server to the decode server
    explanation: >-
      The other server died, its bootstrap port or RDMA device cannot be reached, or it is so busy that the wait timed
      out.
    fix: >-
      Read the other server's log first. Then check --disaggregation-ib-device and --disaggregation-bootstrap-port on
      both. Under load, raise SGLANG_DISAGGREGATION_BOOTSTRAP_TIMEOUT and SGLANG_DISAGGREGATION_WAITING_TIMEOUT.
examples:
  - input: >-
      [2026-01-02 10:00:00] Decode transfer failed with exception KVTransferError(bootstrap_room=7): Failed to get
      kvcache
    expect: The KV cache could not be passed from the prefill server to the decode server
  - input: python -m sglang.launch_server --model-path org/model --disaggregation-mode decode
    expect: null
