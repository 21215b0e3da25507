summary: The draft model's tensor parallel size is given under the target's key.
description: >-
  Inside `--speculative-config` the key is `draft_tensor_parallel_size`. vLLM refuses `tensor_parallel_size` there from
  0.15.
cases:
  - message: '''tensor_parallel_size'' is not a valid argument in the speculative_config'
    runtime: vllm
    settings: {speculative_config.tensor_parallel_size: true}
    versions: {since: '0.15'}
    title: --speculative-config has the key tensor_parallel_size
    explanation: The draft model's size has a name of its own, and vLLM refuses this one.
    fix: Rename it to draft_tensor_parallel_size.
examples:
  - input: 'vllm serve org/model --speculative-config ''{"method": "eagle", "tensor_parallel_size": 1}'''
    expect: --speculative-config has the key tensor_parallel_size
  - input: 'ValueError: ''tensor_parallel_size'' is not a valid argument in the speculative_config.'
    expect: --speculative-config has the key tensor_parallel_size
  - input: 'vllm serve org/model --speculative-config ''{"method": "eagle", "draft_tensor_parallel_size": 1}'''
    expect: null
