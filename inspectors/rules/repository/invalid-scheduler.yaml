summary: A config's sequence controls, priorities or batch inputs are wrong.
description: Triton checks them before it loads the model.
cases:
  - message:
      - 'sequence batching control tensor must '
      - is specified for multiple control kinds for
      - sequence batching specifies m
      - sequence batching must specify either
      - sequence batching must not specify either
      - _false_true' must have exactly 2 entries
      - 'unexpected data type for control '
    runtime: triton
    title: A control input of sequence_batching is incomplete or repeated
    explanation: >-
      Each control_input has a name and one kind of its own. START, END and READY take exactly one pair of values for
      false and true; CORRID takes a data_type and no pair.
    fix: 'Write each as name: NAME, with one control such as kind: CONTROL_SEQUENCE_START and fp32_false_true: [0, 1].'
  - message:
      - Only one priority level is allowed when 'preserve_ordering'
      - Queue policy can not have DELAY as timeout
    runtime: triton
    title: preserve_ordering is combined with priorities or delayed requests
    explanation: Both change the order in which requests run.
    fix: Remove preserve_ordering from dynamic_batching, or use one priority level and the REJECT timeout action.
  - message: priority queue policy must have priority level in range [1, {most}]
    runtime: triton
    title: A priority_queue_policy names a level outside 1 to {most}
    explanation: The policy's keys are priority levels, which count from 1.
    fix: Raise priority_levels in dynamic_batching, or renumber the policy.
  - message:
      - unknown source input name '
      - ''' expects 1 source input, got '
      - batch input data type must be TYPE_INT32
    runtime: triton
    title: A batch_input or batch_output of the config is wrong
    explanation: Each describes exactly one of the model's own inputs, and a batch input is TYPE_INT32 or TYPE_FP32.
    fix: Give each one a single source_input with the name of an entry under input.
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] sequence batching control 'fp32_false_true' must have exactly 2 entries for
      START for ranker
    expect: A control input of sequence_batching
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] Only one priority level is allowed when 'preserve_ordering' is true for
      ranker
    expect: Remove preserve_ordering
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] priority queue policy must have priority level in range [1, 2] for ranker
    expect: a level outside 1 to 2
  - input: E0102 10:00:00.000001 7 server.cc:100] batch input data type must be TYPE_INT32 or TYPE_FP32
    expect: A batch_input or batch_output
  - input: E0102 10:00:00.000001 7 server.cc:100] Starting sequence-batch scheduler thread
    expect: null
