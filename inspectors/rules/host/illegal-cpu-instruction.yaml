summary: The build uses CPU instructions that this processor lacks.
description: >-
  Paddle's wheels need AVX, and CPU builds of the runtimes often need AVX-512. Virtual machines hide both by default.
cases:
  - message:
      - text: Illegal instruction
        unless: [Xid, CUDA]
        not_prose: true
      - Signals.SIGILL
      - Signal (4) received
    certainty: likely
    title: The build uses CPU instructions that this processor lacks, such as AVX2 or AVX-512
    explanation: The process dies with SIGILL, an illegal instruction, as soon as it reaches one.
    fix: >-
      Compare the flags in lscpu with what the wheel or image needs. In a virtual machine, set the CPU type to host.
      Otherwise build from source on this machine, or use a newer CPU.
examples:
  - input: Illegal instruction (core dumped)
    expect: The build uses CPU instructions that this processor lacks
  - input: 'CalledProcessError: Command ''x'' died with <Signals.SIGILL: 4>.'
    expect: The build uses CPU instructions that this processor lacks
  - input: 'RuntimeError: CUDA error: an illegal instruction was encountered'
    expect: null
