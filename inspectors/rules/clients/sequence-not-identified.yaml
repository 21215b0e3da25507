summary: A request to a stateful model has no sequence id, or continues a sequence that the server does not hold.
description: >-
  A model with `sequence_batching` forgets a sequence that has been idle for one second, unless its config allows more.
cases:
  - message:
      text: ' correlation ID'
      pattern: must specify a non-zero (?:or non-empty )?correlation ID
    runtime: triton
    fails_at: request
    title: '{model} uses sequence_batching, but the request has no correlation ID'
    explanation: Triton needs it to route the requests of one sequence to the same instance.
    fix: >-
      Send a non-zero sequence_id, with sequence_start on the first request and sequence_end on the last. For a
      stateless model, use dynamic_batching instead.
    defaults: {model: The model}
  - message: must specify the START flag on the first request
    runtime: triton
    fails_at: request
    title: A request continues a sequence that {model} does not hold
    explanation: >-
      Its first request had no START flag, or it was idle for longer than max_sequence_idle_microseconds, which is one
      second unless set.
    fix: >-
      Send sequence_start=True on the first request, and raise max_sequence_idle_microseconds in sequence_batching above
      the longest pause. Keep each sequence on one replica.
    defaults: {model: the model}
examples:
  - input: >-
      tritonclient.utils.InferenceServerException: inference request to model 'ranker' must specify a non-zero or
      non-empty correlation ID
    expect: The model uses sequence_batching
  - input: >-
      tritonclient.utils.InferenceServerException: sequence 7 to model 'ranker' must specify the START flag on the first
      request of the sequence
    expect: A request continues a sequence that the model does not hold
  - input:
      models/ranker/config.pbtxt: |
        name: "ranker"
        backend: "python"
        max_batch_size: 8
        input [ { name: "X" data_type: TYPE_FP32 dims: [ 4 ] } ]
        output [ { name: "Y" data_type: TYPE_FP32 dims: [ 4 ] } ]
        sequence_batching { }
    expect: null
