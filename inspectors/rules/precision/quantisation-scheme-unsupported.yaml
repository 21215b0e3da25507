summary: The runtime knows the quantisation method, and cannot run this checkpoint's variant of it.
description: Each kernel takes only some bit widths and group sizes, and some methods need code for each architecture.
cases:
  - message:
      - No compressed-tensors compatible scheme was found
      - No quark compatible scheme was found
      - 'Unsupported quantization config: bits='
      - -bit weight quantization is supported for
      - Unsupported FusedMoe scheme
    quotes: [quantization]
    title: This release has no kernel for the checkpoint's quantisation scheme
    explanation: The runtime knows the method, and not this combination of bits, symmetry, groups and activations.
    fix: >-
      Upgrade the runtime, or use a checkpoint in a common scheme: FP8, W8A8, or 4-bit AWQ or GPTQ in groups of 128
      (symmetric for GPTQ).
  - message: Model {model:word} does not support BitsAndBytes quantization yet
    title: This release cannot load {model} with bitsandbytes
    explanation: Each architecture needs code of its own for that quantisation.
    fix: Upgrade the runtime, or use an AWQ, GPTQ or FP8 checkpoint of the model.
  - message:
      - Torch weight offline quantization only supports
      - quantization_config should have a key named 'quantization'
      - modelopt only supports NVFP4 quantization
    runtime: fastdeploy
    title: FastDeploy cannot load this quantised PyTorch checkpoint
    explanation: Among such checkpoints, FastDeploy reads block-wise FP8 and ModelOpt's NVFP4, and not AWQ or GPTQ.
    fix: Use the unquantised checkpoint with --quantization wint4 or wint8, which quantises it while it loads.
examples:
  - input: 'NotImplementedError: No compressed-tensors compatible scheme was found.'
    expect: This release has no kernel for the checkpoint's quantisation scheme
  - input: 'AttributeError: Model MixtralForCausalLM does not support BitsAndBytes quantization yet.'
    expect: This release cannot load MixtralForCausalLM with bitsandbytes
  - input: 'ValueError: Torch weight offline quantization only supports block-wise FP8.'
    expect: FastDeploy cannot load this quantised PyTorch checkpoint
  - input: vllm serve org/model --quantization gptq
    expect: null
