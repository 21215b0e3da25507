summary: Asynchronous scheduling is combined with pipeline parallelism, in a release of vLLM that refuses the two.
description: The newest release allows them, so the launch alone shows the fault only when the inputs give the version.
cases:
  - message:
      - Async scheduling is not supported with pipeline
      - Async scheduling is not yet compatible with pipeline
    runtime: vllm
    settings: {async_scheduling: true, fact.pp: {not: [1]}}
    versions: {before: '0.15', since: '0.10'}
    title: Asynchronous scheduling is combined with pipeline parallelism, which vLLM refuses before 0.15
    explanation: The scheduler cannot yet run ahead of several stages.
    fix: Remove --async-scheduling, or upgrade.
    patch: {async_scheduling: null}
examples:
  - input: |
      pip install vllm==0.12.0
      vllm serve org/model --async-scheduling -pp 2
    expect: Asynchronous scheduling is combined with pipeline parallelism
  - input: 'ValueError: Async scheduling is not supported with pipeline-parallel-size > 1.'
    expect: Asynchronous scheduling is combined with pipeline parallelism
  - input: |
      pip install vllm==0.16.0
      vllm serve org/model --async-scheduling -pp 2
    expect: null
