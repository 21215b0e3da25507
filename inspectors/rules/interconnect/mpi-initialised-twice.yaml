summary: A child of a rank initialises MPI again.
description: >-
  Importing TensorRT-LLM initialises MPI. A Python model or a subprocess that does so under `mpirun` takes itself for
  its parent's rank.
sources:
  - https://github.com/triton-inference-server/tensorrtllm_backend/issues/553
cases:
  - message: getting local rank failed
    certainty: likely
    title: A child process initialises MPI again with the rank that mpirun gave its parent
    explanation: >-
      A Python model or a subprocess that imports tensorrt_llm inherits mpirun's variables, and MPI_Init fails.
    fix: >-
      With one GPU, start the server directly, without mpirun or the launch script. Otherwise delete the OMPI_ and PMIX_
      variables from os.environ in that model before it imports tensorrt_llm.
    folds:
      - 'plm_rsh_agent: ssh'
      - Unable to start a daemon on the local node
examples:
  - input: |
      It looks like orte_init failed for some reason
        getting local rank failed
    expect: A child process initialises MPI again
  - input: |
      It looks like orte_init failed for some reason
        Unable to start a daemon on the local node (-127) instead of ORTE_SUCCESS
    expect: null
