summary: The environment asks for vLLM's V0 engine where only V1 runs.
description: '`VLLM_USE_V1=0` is often left over from a recipe for an older release.'
cases:
  - message: but envs.VLLM_USE_V1=False
    runtime: vllm
    settings: {VLLM_USE_V1: false}
    versions: {before: 0.11.1, since: 0.11.0}
    title: VLLM_USE_V1=0 asks for the V0 engine, but the V1 engine is what runs
    explanation: V0 is gone from 0.11 on, and code that builds a V1 engine itself refuses the variable too.
    fix: Unset VLLM_USE_V1. If V0 is needed, use vLLM 0.10.2 or earlier.
    patch: {VLLM_USE_V1: null}
examples:
  - input: |
      pip install vllm==0.11.0
      export VLLM_USE_V1=0
      vllm serve org/model
    expect: VLLM_USE_V1=0 asks for the V0 engine, but the V1 engine is what runs
  - input: 'ValueError: Using V1 LLMEngine, but envs.VLLM_USE_V1=False. This should not happen.'
    expect: VLLM_USE_V1=0 asks for the V0 engine, but the V1 engine is what runs
  - input: |
      pip install vllm==0.10.2
      export VLLM_USE_V1=0
      vllm serve org/model
    expect: null
