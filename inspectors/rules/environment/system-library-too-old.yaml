summary: A binary needs a newer glibc or libstdc++ than the one that is loaded.
description: glibc comes with the operating system. An old libstdc++ is usually conda's, found ahead of the system's.
cases:
  - message:
      text: version `GLIBC_
      pattern: (?P<abi>GLIBC_[\d.]+)' not found
      not_warning: true
    title: A binary needs {abi}, and the glibc that is loaded is older
    explanation: It was built on a newer Linux distribution, and glibc cannot safely be upgraded alone.
    fix: Use the runtime's container or a newer operating system, or build that package from source on this one.
  - message:
      - text: version `GLIBCXX_
        pattern: (?P<abi>GLIBCXX_[\d.]+)' not found
        not_warning: true
      - text: version `CXXABI_
        pattern: (?P<abi>CXXABI_[\d.]+)' not found
        not_warning: true
    title: A binary needs {abi}, and the libstdc++ that is loaded is older
    explanation: It was built with a newer GCC. A conda environment brings its own, often older, copy.
    fix: >-
      Under conda, run conda install -c conda-forge libstdcxx-ng, and pack the environment again if it is packed.
      Otherwise upgrade libstdc++6, or point LD_PRELOAD at a newer libstdc++.so.6.
examples:
  - input: 'ImportError: /lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.32'' not found (required by a.so)'
    expect: A binary needs GLIBC_2.32, and the glibc that is loaded is older
  - input: 'ImportError: /opt/conda/lib/libstdc++.so.6: version `GLIBCXX_3.4.30'' not found (required by a.so)'
    expect: A binary needs GLIBCXX_3.4.30
  - input: |
      ValueError: x
      Libc version: glibc-2.31
    expect: null
