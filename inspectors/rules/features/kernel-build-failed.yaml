summary: A kernel that is compiled on first use failed to build.
description: >-
  The message also wraps other errors, such as a missing compiler, so this is reported only when the log names no other
  cause.
supersedes: [graph-or-compile-failed]
cases:
  - message:
      - Ninja build failed
      - "Error: Error building extension '"
    certainty: likely
    last_resort: true
    title: A kernel that is compiled on first use failed to build
    explanation: >-
      FlashInfer and similar packages build with the machine's own nvcc and g++, which must suit PyTorch and the GPU.
    fix: >-
      Read the compiler's message beside this line. Point CUDA_HOME at a toolkit of PyTorch's CUDA version and clear
      ~/.cache/flashinfer, or install flashinfer-jit-cache, or choose the Triton attention backend.
examples:
  - input: 'RuntimeError: Ninja build failed. Ninja output:'
    expect: A kernel that is compiled on first use failed to build
  - input: |
      RuntimeError: Ninja build failed. Ninja output:
      Exception: Capture cuda graph failed: Ninja build failed. Ninja output:
    expect: A kernel that is compiled on first use failed to build
  - input: |
      RuntimeError: Failed to find C compiler. Please specify via CC environment variable.
      RuntimeError: Ninja build failed. Ninja output:
    expect: null
