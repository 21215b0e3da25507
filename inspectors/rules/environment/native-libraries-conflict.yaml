summary: Two native libraries in the process get in each other's way.
description: >-
  Conda's MKL refuses PyTorch's OpenMP library, a library that is loaded late finds no room for its thread-local
  storage, or a system cuDNN or cuBLAS is found ahead of PyTorch's own.
sources:
  - https://github.com/vllm-project/vllm/issues/35608
cases:
  - message: MKL_THREADING_LAYER=INTEL is incompatible with
    title: Conda's MKL and PyTorch use OpenMP libraries that conflict
    explanation: mkl-service stops any subprocess in which libgomp was loaded first.
    fix: Set MKL_THREADING_LAYER=GNU or MKL_SERVICE_FORCE_INTEL=1, or install NumPy with pip in place of conda's.
  - message:
      text: cannot allocate memory in static TLS block
      not_warning: true
    title: A library is loaded too late to get static thread-local storage (TLS)
    explanation: The room for it is fixed when the process starts. This is common with libgomp on ARM, as on Jetson.
    fix: Set LD_PRELOAD to the full path of the library that the error names.
  - message: 'cuDNN version incompatibility: PyTorch was compiled'
    title: Another cuDNN version is loaded ahead of the one that PyTorch comes with
    explanation: LD_LIBRARY_PATH is searched before PyTorch's own libraries.
    fix: Take the other cuDNN's folder out of LD_LIBRARY_PATH.
  - message: CUBLAS_STATUS_INVALID_VALUE when calling `cublasGemmEx
    certainty: possible
    last_resort: true
    title: cuBLAS refuses an ordinary matrix product, most often because two versions of it are mixed
    explanation: A system CUDA on LD_LIBRARY_PATH supplies one of its libraries, and PyTorch's wheels supply the other.
    fix: Unset LD_LIBRARY_PATH, or install the PyTorch build and nvidia-cublas package of the system's CUDA version.
examples:
  - input: 'Error: mkl-service + Intel(R) MKL: MKL_THREADING_LAYER=INTEL is incompatible with libgomp.so.1 library.'
    expect: Conda's MKL and PyTorch use OpenMP libraries that conflict
  - input: 'ImportError: /usr/lib/aarch64-linux-gnu/libgomp.so.1: cannot allocate memory in static TLS block'
    expect: A library is loaded too late to get static thread-local storage (TLS)
  - input: 'RuntimeError: cuDNN version incompatibility: PyTorch was compiled  against (9, 1, 0) but found (8, 9, 7).'
    expect: Another cuDNN version is loaded
  - input: 'RuntimeError: CUDA error: CUBLAS_STATUS_INVALID_VALUE when calling `cublasGemmEx( handle, opa'
    expect: cuBLAS refuses an ordinary matrix product
  - input: |-
      ValueError: x
      UserWarning: libgomp.so.1: cannot allocate memory in static TLS block
    expect: null
