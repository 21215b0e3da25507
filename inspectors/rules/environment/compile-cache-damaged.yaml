summary: The cache of compiled kernels is damaged, or several processes write to it at once.
description: >-
  An interrupted compilation leaves partial files. Servers that share the cache, above all over NFS, replace each
  other's.
sources:
  - https://github.com/vllm-project/vllm/issues/21858
cases:
  - message:
      - leading to a corrupted compilation artifact
      - Bytes object is corrupted, checksum does not match
      - text: /torch_compile_cache/
        pattern: 'Error: \[Errno (?:2|116)\]'
        not_warning: true
      - text: /.triton/cache/
        pattern: 'Error: \[Errno (?:2|116)\]'
        not_warning: true
    certainty: likely
    title: The cache of compiled kernels is corrupted, or is being written by several processes
    explanation: An earlier compilation failed or was interrupted, or other servers share the folder.
    fix: >-
      Delete the torch.compile and Triton caches (~/.cache/vllm/torch_compile_cache, ~/.triton/cache); the next start
      compiles again. Give each server its own VLLM_CACHE_ROOT and TRITON_CACHE_DIR on a local disk.
examples:
  - input: 'RuntimeError: The most likely reason is a previous failure, leading to a corrupted compilation artifact.'
    expect: The cache of compiled kernels is corrupted
  - input: 'FileNotFoundError: [Errno 2] No such file or directory: ''/root/.triton/cache/3f/kernel.cubin.tmp.pid_7'''
    expect: The cache of compiled kernels is corrupted
  - input: |
      ValueError: x
      INFO Using cache directory: /root/.cache/vllm/torch_compile_cache/3f/rank_0_0
    expect: null
