summary: '`launch_triton_server.py` refuses a world size above 1 beside `--multi-model` or `--no-mpi`.'
description: With `--multi-model` the world size stays 1, since the server spawns each engine's ranks.
cases:
  - message: World size must be 1 when using multi-model
    runtime: tensorrt-llm
    settings: {world_size: {not: [1]}, multi_model: true}
    unless: [disable_spawn_processes]
    title: --multi-model is given with a world size above 1
    explanation: In orchestrator mode one process starts, and spawns each engine's ranks itself.
    fix: Set --world_size to 1, whatever the engines' parallel sizes are.
    patch: {world_size: 1}
  - message: world size must be 1 when using no-mpi
    runtime: tensorrt-llm
    title: --no-mpi is given with a world size above 1
    explanation: An engine's ranks are MPI processes.
    fix: Remove --no-mpi.
examples:
  - input: python3 scripts/launch_triton_server.py --model_repo repo --multi-model --world_size 2
    expect: --multi-model is given with a world size above 1
  - input: 'AssertionError: world size must be 1 when using no-mpi'
    expect: Remove --no-mpi
  - input: python3 scripts/launch_triton_server.py --model_repo repo --multi-model
    expect: null
  - input: >-
      python3 scripts/launch_triton_server.py --model_repo repo --multi-model --disable-spawn-processes --world_size 5
    expect: null
