summary: The process loaded a stub of libcuda.so in place of the driver's library.
description: >-
  The CUDA Toolkit ships the stub for linking only. It is found first when its folder is on the library path.
sources:
  - https://github.com/NVIDIA/warp/issues/219
supersedes: [no-gpu-found]
cases:
  - message:
      - text: CUDA driver is a stub library
        generic: true
        not_warning: true
      - text: CUDA_ERROR_STUB_LIBRARY
        generic: true
        not_warning: true
    quotes: [LD_LIBRARY_PATH]
    title: The process loaded a stub of libcuda.so instead of the driver's library
    explanation: The stub lets programs link on a machine with no driver, and every call to it fails.
    fix: >-
      Take the folder that ends in /stubs out of LD_LIBRARY_PATH and /etc/ld.so.conf.d. In a container, check too that
      it is given a GPU, since that is what mounts the real library.
examples:
  - input: 'RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 34: CUDA driver is a stub library'
    expect: loaded a stub of libcuda.so
  - input: |-
      export LIBRARY_PATH=/usr/local/cuda/lib64/stubs
      vllm serve org/model
    expect: null
