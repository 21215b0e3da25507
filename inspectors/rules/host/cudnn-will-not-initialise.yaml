summary: cuDNN fails to start, and does not say why.
description: >-
  It starts at the first convolution, which in a language model's server is usually in the image or audio encoder.
  Reports trace the error either to a GPU that is full by then, or to CUDA libraries that do not match PyTorch's.
sources:
  - https://github.com/haotian-liu/LLaVA/issues/392
  - https://github.com/haotian-liu/LLaVA/issues/458
cases:
  - message: CUDNN_STATUS_NOT_INITIALIZED
    certainty: possible
    last_resort: true
    title: 'cuDNN cannot initialise: either the GPU is full, or its libraries do not match PyTorch''s'
    explanation: The error is the same for both. The GPU's free memory at that moment tells them apart.
    fix: >-
      Watch nvidia-smi while it fails. If the GPU is full, lower the server's memory fraction, which shrinks the KV
      cache. If not, unset LD_LIBRARY_PATH and install PyTorch again in a fresh environment.
examples:
  - input: |
      RuntimeError: cuDNN error: CUDNN_STATUS_NOT_INITIALIZED
    expect: 'cuDNN cannot initialise: either the GPU is full'
  - input: |
      RuntimeError: CUDA error: out of memory
      RuntimeError: cuDNN error: CUDNN_STATUS_NOT_INITIALIZED
    expect: null
