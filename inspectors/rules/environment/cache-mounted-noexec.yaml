summary: A kernel that was compiled at run time cannot be loaded, because its folder is mounted noexec.
description: Docker mounts a --tmpfs that way unless told otherwise, and hardened hosts do so with /tmp.
sources:
  - https://github.com/pytorch/pytorch/issues/123054
cases:
  - message:
      text: failed to map segment from shared object
      pattern: '(?<!\S)(?P<mapped>/(?:tmp/|\S{0,200}cache)\S{0,300}): failed to map'
      not_warning: true
    certainty: likely
    title: 'A compiled kernel cannot be loaded: its folder is mounted noexec'
    explanation: The loader may not map {mapped} as code.
    fix: >-
      Mount the folder with exec (--tmpfs /tmp:exec), or point TMPDIR, TRITON_CACHE_DIR and TORCHINDUCTOR_CACHE_DIR at a
      file system that allows it.
examples:
  - input: 'ImportError: /tmp/torchinductor_a/triton/0/cuda_utils.so: failed to map segment from shared object'
    expect: 'A compiled kernel cannot be loaded: its folder is mounted noexec'
  - input: 'ImportError: /a/.triton/cache/b.so: failed to map segment from shared object'
    expect: 'A compiled kernel cannot be loaded: its folder is mounted noexec'
  - input: 'ImportError: /usr/lib/libtorch_cuda.so: failed to map segment from shared object'
    expect: null
