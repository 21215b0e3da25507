summary: The container's seccomp profile forbids the system call that starts threads.
description: Docker before 20.10.10 blocks clone3, which the C library of newer images uses.
supersedes: [thread-limit-reached]
cases:
  - message:
      text: pthread_create
      then: .{0,60}Operation not permitted
    certainty: likely
    title: The container's seccomp profile forbids starting threads
    explanation: Images from Ubuntu 22.04 on use the clone3 system call, which old Docker releases block.
    fix: Upgrade Docker to 20.10.10 or later. --security-opt seccomp=unconfined works too, with less isolation.
examples:
  - input: |-
      OpenBLAS blas_thread_init: pthread_create failed for thread 1 of 48: Operation not permitted
      RuntimeError: can't start new thread
    expect: Upgrade Docker to 20.10.10
  - input: 'OpenBLAS blas_thread_init: pthread_create failed for thread 1 of 48: Resource temporarily unavailable'
    expect: null
