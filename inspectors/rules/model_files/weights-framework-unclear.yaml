summary: FastDeploy cannot tell whether the weights are PyTorch's or Paddle's.
description: >-
  It tells them apart by whether config.json has `torch_dtype` or `dtype`, and refuses a config with both or neither.
cases:
  - message:
      - 'Error: Only one of ''torch_dtype'' or ''dtype'' should be present'
      - 'Error: Unknown model format. Please ensure your config.json'
    runtime: fastdeploy
    title: config.json must have exactly one of torch_dtype and dtype
    explanation: FastDeploy tells PyTorch weights from Paddle's by that key.
    fix: In config.json, keep torch_dtype for a Hugging Face model, or dtype for a Paddle one.
examples:
  - input: 'ValueError: Only one of ''torch_dtype'' or ''dtype'' should be present in config.json.'
    expect: exactly one of torch_dtype and dtype
  - input: '`torch_dtype` is deprecated! Use `dtype` instead!'
    expect: null
