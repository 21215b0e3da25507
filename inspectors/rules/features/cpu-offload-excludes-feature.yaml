summary: Weights are offloaded to host memory beside a feature that needs them on the GPU.
description: >-
  Some releases of vLLM refuse `--cpu-offload-gb` with LoRA, or with a model that has sliding-window or Mamba layers.
cases:
  - message: Cannot re-initialize the input batch when CPU weight offloading
    runtime: vllm
    quotes: [cpu_offload_gb]
    title: --cpu-offload-gb is used with a hybrid model, which this release does not support
    explanation: >-
      Models with sliding-window or Mamba layers rebuild their input batch, and offloaded weights forbid that.
    fix: >-
      Remove --cpu-offload-gb and fit the model by quantising it or with more GPUs, or upgrade. For sliding windows,
      --disable-hybrid-kv-cache-manager avoids it, and costs KV cache.
  - message: V0 LoRA does not support CPU offload
    runtime: vllm
    title: LoRA is combined with CPU offload, which the V0 engine does not support
    explanation: V0 cannot apply adapters to weights that are kept in host memory.
    fix: Remove --cpu-offload-gb, or use the V1 engine.
examples:
  - input: 'AssertionError: Cannot re-initialize the input batch when CPU weight offloading is enabled.'
    expect: --cpu-offload-gb is used with a hybrid model
  - input: 'ValueError: V0 LoRA does not support CPU offload, please use V1.'
    expect: LoRA is combined with CPU offload, which the V0 engine does not support
  - input: vllm serve org/model --cpu-offload-gb 10
    expect: null
