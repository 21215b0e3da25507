summary: CUDA fails with error 2, 101, 304 or 500 while it lists the GPUs.
description: >-
  That is its first call, so no setting of the server plays a part, even where the error speaks of memory or of a device
  ordinal.
sources:
  - https://github.com/jhj0517/Whisper-WebUI/issues/279
  - https://github.com/abetlen/llama-cpp-python/issues/645
  - https://github.com/pytorch/pytorch/issues/104152
  - https://github.com/microsoft/WSL/issues/10269
supersedes: [cuda-will-not-initialise, no-gpu-found, container-without-gpu]
cases:
  - message: 'Error 500: named symbol not found'
    certainty: likely
    title: 'CUDA cannot initialise: under WSL, the container engine is too old for the Windows driver'
    explanation: Error 500 is reported with drivers from 555 on. nvidia-smi still works in the container.
    fix: Update Docker Desktop, or nvidia-container-toolkit where Docker runs inside WSL, and restart Docker.
  - message:
      - text: OS call failed or operation not supported
        pattern: ^(?=.*(?:DeviceCount|cuInit|cudaSetDevice|number of CUDA devices)).*OS call failed
      - ' (error 304) ]]'
      - text: CUDA initialization failure with error
        pattern: error:? 304\b
    certainty: possible
    title: 'CUDA cannot initialise: a system call of the driver fails (error 304), as when a sandbox forbids it'
    explanation: The error does not name the call. In a container, the seccomp profile is one known cause.
    fix: >-
      Start the container once with --security-opt seccomp=unconfined, which weakens its isolation. If that works,
      update the container engine or allow the call in its profile; strace -f shows which call fails.
  - message: 'Error 101: invalid device ordinal'
    certainty: possible
    title: 'CUDA cannot initialise: the driver fails to list the GPUs (error 101)'
    explanation: No GPU had been chosen yet, so the parallel sizes are not the cause. The error does not say what is.
    fix: >-
      On the host, check that nvidia-smi -L lists every GPU, and look for NVRM lines in dmesg. Then reboot, or install
      the driver again.
  - message:
      text: 'Error 2: out of memory'
      pattern: 'cudaGetDeviceCount.*Error 2:'
    certainty: possible
    title: 'CUDA cannot initialise: it reports no memory while it only lists the GPUs (error 2)'
    explanation: >-
      Nothing of the model had been loaded, so its memory settings are not the cause. This is reported under WSL with
      four GPUs.
    fix: Try fewer GPUs in CUDA_VISIBLE_DEVICES. Under WSL, calling torch.cuda.device_count() first has also helped.
examples:
  - input: 'RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 500: named symbol not found'
    expect: too old for the Windows driver
  - input: >-
      RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 304: OS call failed or operation not supported on
      this OS
    expect: 'CUDA cannot initialise: a system call of the driver fails (error 304)'
  - input: 'RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 101: invalid device ordinal'
    expect: 'CUDA cannot initialise: the driver fails to list the GPUs (error 101)'
  - input: 'RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 2: out of memory'
    expect: while it only lists the GPUs (error 2)
  - input: 'RuntimeError: CUDA error: invalid device ordinal'
    expect: null
  - input: 'RuntimeError: cudaHostRegister failed: OS call failed or operation not supported on this OS'
    expect: null
