summary: A further tier of the KV cache, in host memory or in storage, lacks something that it depends on.
description: >-
  Such a tier extends the prefix cache, so prefix caching must be on. SGLang's host tier must also be larger than the
  GPU's KV cache.
cases:
  - message: enable-hierarchical-cache and disable-radix-cache are mutually exclusive
    runtime: sglang
    settings: {disable_radix_cache: true, enable_hierarchical_cache: true}
    versions: {since: '0.5'}
    title: --enable-hierarchical-cache is combined with --disable-radix-cache
    explanation: The hierarchical cache extends the radix cache, so SGLang refuses to start with the two.
    fix: Remove --disable-radix-cache, or else --enable-hierarchical-cache.
    patch: {disable_radix_cache: null}
  - message: The host memory should be larger than the device memory
    runtime: sglang
    quotes: [hicache_size, hicache_ratio]
    title: The host tier of the hierarchical cache is not larger than the GPU's KV cache
    explanation: The host tier holds a copy of everything on the GPU, so SGLang refuses a smaller one.
    fix: Raise --hicache-size above the GPU's KV cache, or remove it and set --hicache-ratio to 2.
  - message: kvcache_storage_backend is only supported when
    runtime: fastdeploy
    title: A KV cache storage backend is set without prefix caching or the V1 scheduler
    explanation: The backend stores prefix-cache blocks, which only that scheduler manages.
    fix: Add --enable-prefix-caching and unset ENABLE_V1_KVCACHE_SCHEDULER, or remove --kvcache-storage-backend.
examples:
  - input: |
      pip install sglang==0.5.5
      python -m sglang.launch_server --model-path org/model --enable-hierarchical-cache --disable-radix-cache
    expect: --enable-hierarchical-cache is combined with --disable-radix-cache
  - input: 'ValueError: The arguments enable-hierarchical-cache and disable-radix-cache are mutually exclusive'
    expect: --enable-hierarchical-cache is combined with --disable-radix-cache
  - input: 'AssertionError: The host memory should be larger than the device memory with the current protocol'
    expect: The host tier of the hierarchical cache is not larger than the GPU's KV cache
  - input: 'NotImplementedError: kvcache_storage_backend is only supported when enable_prefix_caching=True'
    expect: A KV cache storage backend is set without prefix caching or the V1 scheduler
  - input: |
      pip install sglang==0.5.5
      python -m sglang.launch_server --model-path org/model --enable-hierarchical-cache
    expect: null
