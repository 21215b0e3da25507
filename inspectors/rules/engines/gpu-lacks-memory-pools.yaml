summary: The GPU has no CUDA memory pools, which TensorRT-LLM allocates from.
description: >-
  Reports come from virtual GPUs, and from Windows in TCC mode. The engine loads, and the first allocation fails.
sources:
  - https://github.com/NVIDIA/ChatRTX/issues/49
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1821
cases:
  - message: 'cudaDeviceGetDefaultMemPool({:text}): operation not supported'
    runtime: tensorrt-llm
    title: This GPU has no CUDA memory pools, which TensorRT-LLM allocates from
    explanation: >-
      That is usual for a virtual GPU (a vGPU or GRID profile, such as A40-16Q), and for Windows' TCC driver mode. The
      GPU is not out of memory.
    fix: >-
      Pass the whole GPU through to the machine, or have unified memory enabled for the vGPU
      (pciPassthru0.cfg.enable_uvm=1 on VMware). On Windows, use the WDDM driver mode.
examples:
  - input: >-
      [TensorRT-LLM][ERROR] CUDA runtime error in cudaDeviceGetDefaultMemPool(&memPool, device): operation not supported
    expect: has no CUDA memory pools
  - input: '[TensorRT-LLM][ERROR] CUDA runtime error in cudaDeviceGetDefaultMemPool(&memPool, device): out of memory'
    expect: null
