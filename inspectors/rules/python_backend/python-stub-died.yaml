summary: The process that runs a Python model died without an exception.
description: >-
  Triton runs each instance of a Python model in a process of its own, the stub. It is reported only when the log names
  no other cause.
cases:
  - message:
      - text: 'Stub process '
        then: (?:'[^']*' )?is (?:not |un)healthy
      - stub process exited unexpectedly
      - The stub process has exited unexpectedly
    runtime: triton
    certainty: possible
    last_resort: true
    title: The process that runs a Python model, its stub, has died
    explanation: >-
      It raised no exception: it was killed for lack of memory or shared memory, or a native library crashed.
    fix: >-
      Look for an OOM kill in dmesg, and raise the container's memory limit and --shm-size (1g or more). On releases of
      2024 or before, also install "numpy<2". faulthandler.enable() in model.py shows a crash.
examples:
  - input: >-
      tritonclient.utils.InferenceServerException: Failed to process the request(s) for model instance 'ranker_0',
      message: Stub process is not healthy.
    expect: The process that runs a Python model, its stub, has died
  - input: |
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: KeyError: 'threshold'\n\nAt:\n  /models/ranker/1/model.py(12): initialize\n
      E0102 10:00:00.000001 7 server.cc:100] Stub process 'ranker_0_0' is not healthy.
    expect: null
