summary: TensorRT-LLM has no kernel on this GPU for something that the model needs.
description: >-
  Kernels for FP4, block-scaled FP8, attention sinks and MLA came to data-centre GPUs first. GeForce and workstation
  GPUs get some of them in later releases.
cases:
  - message: TRTLLMGenFusedMoE does not support SM120
    runtime: tensorrt-llm
    title: The TRTLLM MoE backend does not run on SM120 GPUs (RTX 50, RTX PRO, DGX Spark)
    explanation: Its kernels are built for data-centre Blackwell only. Recipes written for the B200 select it.
    fix: >-
      Set backend: CUTLASS under moe_config in the options YAML. For gpt-oss, also use a later release than the
      gpt-oss-dev image.
  - message: FP4 Gemm not supported before Blackwell, nor GeForce Blackwell
    runtime: tensorrt-llm
    title: This release runs NVFP4 on data-centre Blackwell only
    explanation: This release refuses older GPUs, and also the RTX 50 series and RTX PRO, which later releases take.
    fix: On an RTX Blackwell GPU, upgrade TensorRT-LLM. On an older GPU, use an FP8 or INT4 AWQ checkpoint.
  - message: WFP4A16 MoE is unsupported on SM{sm}
    runtime: tensorrt-llm
    title: The model's 4-bit MXFP4 experts have no kernel on this GPU (SM{sm})
    explanation: gpt-oss ships its experts in that format, and this release runs them on Hopper and Blackwell only.
    fix: Use a Hopper or Blackwell GPU, or serve the model with another runtime.
  - message: The attention sinks is only supported on SM90
    runtime: tensorrt-llm
    title: The model needs attention sinks, which this release has no kernel for on this GPU
    explanation: gpt-oss uses them, and the first builds for it lack them on GeForce and workstation GPUs.
    fix: Upgrade from the gpt-oss-dev image to a current release, or use an H100, H200 or B200.
  - message:
      text: fp8 blockscale gemm only support Hopper
      generic: true
    runtime: tensorrt-llm
    title: The kernel that was chosen for the model's block-scaled FP8 weights runs on Hopper only
    explanation: >-
      DeepSeek's and Qwen3's FP8 checkpoints have such weights, and the default CUTLASS MoE backend uses that kernel. A
      build that leaves out Hopper lacks it altogether.
    fix: >-
      On data-centre Blackwell, set backend: DEEPGEMM or TRTLLM under moe_config in the options YAML, and upgrade if the
      release has neither. On other GPUs, use a checkpoint in another format.
  - message: 'Deepseek should be supported by fmha in '
    runtime: tensorrt-llm
    title: The model's latent attention (MLA) has no fused kernel for this GPU in this build
    explanation: >-
      Other attention falls back on slower kernels, and MLA cannot. The warning before this line names the GPU's
      generation and the data type that were looked for.
    fix: >-
      Upgrade, or use a Hopper GPU with bfloat16. In a build from source, add this GPU to --cuda_architectures; a B300
      needs 103 as well as 100.
examples:
  - input: 'NotImplementedError: TRTLLMGenFusedMoE does not support SM120 and above.'
    expect: 'Set backend: CUTLASS'
  - input: '[TensorRT-LLM][ERROR] Assertion failed: FP4 Gemm not supported before Blackwell, nor GeForce Blackwell'
    expect: runs NVFP4 on data-centre Blackwell only
  - input: 'NotImplementedError: WFP4A16 MoE is unsupported on SM89.'
    expect: no kernel on this GPU (SM89)
  - input: '[TensorRT-LLM][ERROR] Assertion failed: The attention sinks is only supported on SM90.'
    expect: needs attention sinks
  - input: '[TensorRT-LLM][ERROR] Assertion failed: fp8 blockscale gemm only support Hopper.'
    expect: block-scaled FP8 weights
  - input: '[TensorRT-LLM][ERROR] Assertion failed: Deepseek should be supported by fmha in context part.'
    expect: (MLA) has no fused kernel
  - input: trtllm-serve openai/gpt-oss-20b --backend pytorch
    expect: null
