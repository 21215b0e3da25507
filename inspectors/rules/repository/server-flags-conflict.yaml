summary: tritonserver refuses its flags for model control.
description: Models can be named only in explicit mode.
cases:
  - message: Use of '--load-model' requires setting
    runtime: triton
    title: --load-model is given without --model-control-mode=explicit
    explanation: In the other modes Triton loads every model of the repository, and refuses the flag.
    fix: Add --model-control-mode=explicit, or remove --load-model.
  - message: Wildcard model name '*' must be the ONLY startup model
    runtime: triton
    title: --load-model=* is given together with other models
    explanation: The wildcard already names them all.
    fix: Keep either --load-model=* or the names.
  - message: invalid argument for --model-control-mode
    runtime: triton
    title: --model-control-mode is not none, poll or explicit
    explanation: The server stops before it loads anything.
    fix: Set --model-control-mode to explicit to load models by name, or leave it out to load them all.
examples:
  - input: 'Error: Use of ''--load-model'' requires setting ''--model-control-mode=explicit'' as well.'
    expect: without --model-control-mode=explicit
  - input: >-
      error: creating server: Invalid argument - Wildcard model name '*' must be the ONLY startup model if specified at
      all.
    expect: together with other models
  - input: 'Error: invalid argument for --model-control-mode'
    expect: is not none, poll or explicit
  - input: tritonserver --model-repository /models --model-control-mode=explicit --load-model=m
    expect: null
