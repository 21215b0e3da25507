summary: Requests wait in a model's queue for longer than their timeout allows.
description: A timeout is a sound way to shed load, so it is reported only when requests were refused.
cases:
  - message: Request timeout expired
    runtime: triton
    fails_at: request
    title: Requests time out while they wait in the model's queue
    explanation: The limit is default_timeout_microseconds or the request's own timeout, and both are in microseconds.
    fix: >-
      Raise that timeout, or reduce the request rate. For more throughput, raise count in instance_group or
      max_batch_size.
examples:
  - input: 'tritonclient.utils.InferenceServerException: Request timeout expired'
    expect: Requests time out while they wait in the model's queue
  - input:
      models/ranker/config.pbtxt: |
        name: "ranker"
        backend: "python"
        max_batch_size: 8
        input [ { name: "X" data_type: TYPE_FP32 dims: [ 4 ] } ]
        output [ { name: "Y" data_type: TYPE_FP32 dims: [ 4 ] } ]
        dynamic_batching { default_queue_policy { default_timeout_microseconds: 500 } }
    expect: null
