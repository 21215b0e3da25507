summary: CUDA fails to start with an unknown error, although the driver is installed.
description: >-
  CUDA needs the `nvidia_uvm` module, which `nvidia-smi` does not. A suspend or a crash leaves it broken, and it may not
  be loaded at all when a container is the first to use the GPU.
supersedes: [no-gpu-found, container-without-gpu]
cases:
  - message:
      - ' (error 999) ]]'
      - 'unable to get number of CUDA devices: unknown error'
      - CUDA unknown error - this may be due to
      - CUDA driver initialization failed
      - text: CUDA initialization failure with error
        then: :? 999\b
    certainty: likely
    title: 'CUDA cannot initialise: the driver''s nvidia_uvm module is not loaded or is in a bad state'
    explanation: >-
      This follows a suspend, a GPU crash or a driver change. nvidia-smi does not use that module, so it may work.
    fix: >-
      On the host, stop the GPU processes and run rmmod nvidia_uvm, then modprobe nvidia_uvm, or reboot; then restart
      the container. Set CUDA_VISIBLE_DEVICES before the program starts, not inside it.
examples:
  - input: 'RuntimeError: CUDA unknown error - this may be due to an incorrectly set up environment'
    expect: 'CUDA cannot initialise: the driver''s nvidia_uvm module is not loaded'
  - input: 'RuntimeError: unknown error'
    expect: null
