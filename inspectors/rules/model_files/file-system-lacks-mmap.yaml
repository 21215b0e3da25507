summary: The model's files are on a file system that cannot map them into memory.
description: The files are sound, and load from a local disk.
cases:
  - message: 'OSError: No such device (os error 19)'
    certainty: likely
    title: The weights are on a file system that cannot map files into memory
    explanation: safetensors reads with mmap, which some FUSE, bucket and shared-folder mounts lack.
    fix: Copy the model to a local disk.
examples:
  - input: 'OSError: No such device (os error 19)'
    expect: The weights are on a file system that cannot map files into memory
  - input: 'OSError: No such file or directory (os error 2)'
    expect: null
