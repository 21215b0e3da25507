summary: A hybrid model is served with vLLM's hybrid KV cache manager off.
description: >-
  Without that manager all layers share one kind of cache, which Mamba and linear-attention layers cannot do.
cases:
  - message: failed to convert the KV cache specs to one unified type
    runtime: vllm
    quotes: [kv_transfer_config, kv_offloading_size, disable_hybrid_kv_cache_manager]
    title: The hybrid KV cache manager is off, and this model's layers cannot share one kind of cache
    explanation: A KV connector or KV offloading turns it off. Mamba and linear-attention layers need it.
    fix: >-
      Remove --kv-transfer-config, --kv-offloading-size or --disable-hybrid-kv-cache-manager. With a connector that
      supports hybrid models, add --no-disable-hybrid-kv-cache-manager.
examples:
  - input: >-
      ValueError: Hybrid KV cache manager is disabled but failed to convert the KV cache specs to one unified type.
    expect: The hybrid KV cache manager is off, and this model's layers cannot share one kind of cache
  - input: |
      WARNING 05-12 10:00:00 [vllm.py:921] Turning off hybrid kv cache manager because `--kv-transfer-config` is set.
      vllm serve org/model
    expect: null
