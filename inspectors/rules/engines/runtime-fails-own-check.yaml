summary: The runtime fails one of its own internal checks, in a way that others have reported.
description: No setting is wrong. The finding says which features to turn off until an upgrade.
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/699
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1279
cases:
  - message:
      - 'Assertion failed: mNextBlocks.empty()'
      - Unable to get batch slot for req
    runtime: tensorrt-llm
    title: The runtime failed one of its own checks on its KV blocks or batch slots
    explanation: >-
      This is a defect of the runtime that shows under load, and no setting is wrong. Requests fail until a restart.
    fix: >-
      Upgrade, and rebuild the engine. Until then, try with KV cache reuse off and the guaranteed_no_evict policy, so
      that blocks are neither shared nor taken back.
    folds:
      - Could not find sequence id in allocated sequence slots
examples:
  - input: '[TensorRT-LLM][ERROR] Assertion failed: mNextBlocks.empty()'
    expect: one of its own checks
  - input: '[TensorRT-LLM][ERROR] Assertion failed: mOther.empty()'
    expect: null
