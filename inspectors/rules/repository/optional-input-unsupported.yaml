summary: A config marks an input as optional, and the model's backend does not support that.
description: Support for optional inputs differs by backend and by release.
cases:
  - message: '''optional'' is set to true for input ''{tensor:word}'' while the backend model'
    runtime: triton
    title: The input {tensor} is marked optional, and this backend takes no optional inputs
    explanation: Each backend has to support them itself, and older releases have fewer that do.
    fix: 'Remove optional: true from {tensor} and always send it, or upgrade Triton.'
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Invalid argument: 'optional' is set to
      true for input 'MASK' while the backend model doesn't support optional input
    expect: The input MASK is marked optional
  - input: |-
      name: "ranker"
      backend: "python"
      input [{ name: "MASK" data_type: TYPE_INT32 dims: [-1] optional: true }]
    expect: null
