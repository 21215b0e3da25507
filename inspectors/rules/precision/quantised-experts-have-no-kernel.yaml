summary: No kernel runs the quantised experts of a mixture-of-experts model here.
description: >-
  Experts need kernels of their own, which exist for fewer quantisations and GPUs than those of linear layers.
sources:
  - https://github.com/vllm-project/vllm/issues/16713
  - https://github.com/vllm-project/vllm/issues/22001
cases:
  - message: assert self.quant_method is not None
    certainty: likely
    quotes: [quantization]
    title: This release cannot run a mixture-of-experts model in this quantisation
    explanation: >-
      The method has kernels for linear layers, and none for the fused experts. That was so for bitsandbytes, and for
      plain AWQ and GPTQ where Marlin does not run.
    fix: >-
      Remove any --quantization flag, or try --quantization moe_wna16 for AWQ and GPTQ. Otherwise upgrade the runtime,
      or use an FP8 or compressed-tensors checkpoint.
  - message:
      - No {kind:word} MoE backend supports the deployment
      - no FlashInfer {kind:word} MoE backend supports the
      - ': {kind:word} MoE backend {:text} does not support the deployment configuration'
    runtime: vllm
    quotes: [moe_backend]
    title: No {kind} kernel for the experts suits this GPU, model and layout
    explanation: Each MoE backend takes only some GPU generations, activations and parallel layouts.
    fix: >-
      Remove --moe-backend and any VLLM_USE_FLASHINFER_MOE variable, and try without expert parallelism. Otherwise
      upgrade, or use a checkpoint in another quantisation. VLLM_LOGGING_LEVEL=DEBUG gives each backend's reason.
  - message: '[MoE Runner] Failed to run cutlass variable batched gemm'
    runtime: fastdeploy
    certainty: possible
    last_resort: true
    title: The CUTLASS kernel for the experts failed to run
    explanation: The kernel does not suit this GPU or this quantisation, or the GPU had no memory left for it.
    fix: >-
      Lower --gpu-memory-utilization. Otherwise set FD_MOE_BACKEND=triton, or check that the package was built for this
      GPU's architecture.
examples:
  - input: "    assert self.quant_method is not None\nAssertionError\n"
    expect: This release cannot run a mixture-of-experts model in this quantisation
  - input: 'NotImplementedError: No NvFp4 MoE backend supports the deployment configuration.'
    expect: No NvFp4 kernel for the experts suits this GPU, model and layout
  - input: 'RuntimeError: [MoE Runner] Failed to run cutlass variable batched gemm. Error: Error Internal'
    expect: The CUTLASS kernel for the experts failed to run
  - input: vllm serve org/model --quantization moe_wna16
    expect: null
