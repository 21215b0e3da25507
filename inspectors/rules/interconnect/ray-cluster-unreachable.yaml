summary: No Ray cluster answers at the address that the server was given.
description: >-
  The head node is not running, or its port is closed. A `RAY_ADDRESS` that is left over in the environment has the same
  effect on one machine.
cases:
  - message:
      - Could not find any running Ray instance
      - Failed to connect to GCS within
      - Unable to connect to GCS (ray head)
    quotes: [RAY_ADDRESS]
    title: No Ray cluster answers at the configured address
    explanation: The head node is not running, or cannot be reached.
    fix: >-
      Run ray start --head first, and ray start --address=HEAD:6379 on the workers, with host networking and that port
      open. On one machine, unset RAY_ADDRESS or use the multiprocessing backend.
examples:
  - input: 'ConnectionError: Could not find any running Ray instance. Please specify the one to connect to'
    expect: No Ray cluster answers at the configured address
  - input: |
      INFO worker.py:1841 -- Started a local Ray instance.
      ValueError: x
    expect: null
