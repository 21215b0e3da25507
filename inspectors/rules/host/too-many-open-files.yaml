summary: The process reached its limit of open files.
description: Every connection is an open file, and the usual soft limit is 1,024.
cases:
  - message:
      text: Too many open files
      unless: [ulimit, can cause]
      not_prose: true
    title: The process has too many open files for its limit (ulimit -n)
    explanation: Each connection, socket between workers and mapped weights file counts, and the limit is often 1,024.
    fix: >-
      Run ulimit -n 65535 before the launch; with Docker, add --ulimit nofile=65535:65535; with systemd, set
      LimitNOFILE=65535.
examples:
  - input: 'OSError: [Errno 24] Too many open files'
    expect: The process has too many open files for its limit
  - input: |-
      ValueError: x
      WARNING Found ulimit of 1024. This can cause errors like `Too many open files`.
    expect: null
