summary: No GEMM kernel for the engine's quantisation runs on this GPU at this shape.
description: >-
  The build only warns that it found no valid GEMM config, and may write an engine that fails on its first prompt.
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1547
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1182
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1235
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1739
cases:
  - message:
      - No valid weight only {:text}GEMM tactic
      - No valid SQ GEMM tactic
      - Can't free tmp workspace for GEMM tactics profiling
      - Failed to run cutlass fpA_intB gemm
    runtime: tensorrt-llm
    title: No GEMM kernel for the engine's quantisation runs on this GPU at this layer's shape
    explanation: >-
      Every candidate failed when the builder timed it, which it reports only as a warning. Reported causes are a GPU
      older than Ampere (V100, T4), an AWQ group size other than 64 or 128, and a layer that tensor parallelism cuts to
      an odd width.
    fix: >-
      On a V100 or T4, convert to plain float16. Otherwise quantise with --awq_block_size 128 or a lower --tp_size, and
      build on the GPU that will serve. Either way the engine is rebuilt.
examples:
  - input: '[TensorRT-LLM][ERROR] Assertion failed: No valid weight only groupwise GEMM tactic(It is usually caused by'
    expect: kernel for the engine's quantisation
  - input: '[TensorRT-LLM][ERROR] Assertion failed: Can''t free tmp workspace for GEMM tactics profiling.'
    expect: kernel for the engine's quantisation
  - input: python quantize.py --model_dir m --qformat int4_awq --awq_block_size 64
    expect: null
