summary: Triton's TensorRT backend cannot load a plan, and gives no reason.
description: This is reported only when the log names no other cause, such as a plan from another TensorRT release.
cases:
  - message: 'unable to load plan file to auto complete config: {path:word}'
    runtime: triton
    last_resort: true
    title: TensorRT cannot load the plan {path}
    explanation: >-
      The backend gives no reason here: the file is missing or cut short, or was built by another TensorRT release or
      for another GPU. TensorRT's own error, if it has one, is on the lines before.
    fix: >-
      Check that the file is there and whole. If it is, build it again on this GPU, in the TensorRT image of the
      server's own release (YY.MM).
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: unable to load plan file to
      auto complete config: /models/ranker/1/model.plan
    expect: cannot load the plan /models/ranker/1/model.plan
  - input: I0102 10:00:00.000001 7 server.cc:100] successfully loaded 'ranker'
    expect: null
