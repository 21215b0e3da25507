summary: The CUDA compiler that builds kernels at start-up does not know this GPU's architecture.
description: >-
  It is the `nvcc` of the installed toolkit, or the `ptxas` that comes with Triton. Either can be too old for a new GPU,
  or too new for an old one.
cases:
  - message:
      - text: Unsupported gpu architecture '
        then: compute_(?P<target>\d+\w?)'
      - text: is not defined for option 'gpu-name'
        pattern: '''sm_(?P<target>\d+\w?)'''
    title: The CUDA compiler in use does not know this GPU's architecture, sm_{target}
    explanation: >-
      Kernels are compiled just in time (JIT) on first use, so the machine that serves needs build tools. Hopper needs
      CUDA 12, Blackwell needs 12.8 or later, and CUDA 13 dropped everything before Turing.
    fix: >-
      Install a CUDA toolkit that supports it, and point CUDA_HOME and PATH at it. For Triton kernels, set
      TRITON_PTXAS_PATH to its ptxas.
examples:
  - input: 'nvcc fatal   : Unsupported gpu architecture ''compute_120a'''
    expect: The CUDA compiler in use does not know this GPU's architecture
  - input: 'ptxas fatal   : Value ''sm_121a'' is not defined for option ''gpu-name'''
    expect: architecture, sm_121a
  - input: '/bin/sh: 1: nvcc: not found'
    expect: null
