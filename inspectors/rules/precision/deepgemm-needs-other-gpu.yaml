summary: DeepGEMM is in use on a GPU that it has no kernels for.
description: It serves block-scaled FP8 weights and sparse attention, on Hopper and data-centre Blackwell only.
cases:
  - message:
      text: '): Unsupported architecture'
      pattern: (?i:deep_?gemm|csrc/apis).{0,200}Unsupported arch
    quotes: [effective.gpu_name]
    title: DeepGEMM does not run on {the_gpu}
    explanation: It needs Hopper or data-centre Blackwell.
    fix: >-
      Turn it off: VLLM_USE_DEEP_GEMM=0 in vLLM, SGLANG_ENABLE_JIT_DEEPGEMM=0 in SGLang. A model with sparse attention
      cannot do without it, and needs an H100 or B200.
    folds_earlier_errors: true
examples:
  - input: 'RuntimeError: Assertion error (csrc/apis/attention.hpp:211): Unsupported architecture'
    expect: DeepGEMM does not run on this GPU
  - input: 'RuntimeError: Assertion error (csrc/other.hpp:20): Unsupported architecture'
    expect: null
