summary: vLLM's sleep mode is on beside PyTorch's expandable segments.
description: The variable is often set against fragmentation, or by a training framework that runs vLLM.
cases:
  - message: Expandable segments are not compatible with memory pool
    runtime: vllm
    settings: {PYTORCH_CUDA_ALLOC_CONF: {contains: ['expandable_segments:True']}, enable_sleep_mode: true}
    versions: {before: 0.20.1, since: '0.8'}
    title: Sleep mode is combined with PyTorch's expandable segments
    explanation: Both take over CUDA's virtual memory, and this release refuses the two together.
    fix: Remove expandable_segments:True from PYTORCH_CUDA_ALLOC_CONF, or turn sleep mode off.
    patch: {PYTORCH_CUDA_ALLOC_CONF: null}
examples:
  - input: |
      export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True
      pip install vllm==0.17.0
      vllm serve org/model --enable-sleep-mode
    expect: Sleep mode is combined with PyTorch's expandable segments
  - input: 'AssertionError: Expandable segments are not compatible with memory pool.'
    expect: Sleep mode is combined with PyTorch's expandable segments
  - input: |
      export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True
      pip install vllm==0.17.0
      vllm serve org/model 
    expect: null
