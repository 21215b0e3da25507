summary: The NVIDIA Container Toolkit refused to start the container.
description: >-
  Its hook, nvidia-container-cli, runs on the host before the container does. Its message says whether the host's
  driver, the requested GPU or the image is at fault. An image that needs a newer driver is reported by
  `driver-too-old`.
sources:
  - https://github.com/NVIDIA/nvidia-docker/issues/1688
  - https://github.com/NVIDIA/nvidia-container-toolkit/issues/678
  - https://github.com/NVIDIA/TensorRT-LLM/issues/799
cases:
  - message:
      - text: 'nvidia-container-cli: '
        then: '\w+ error: .{0,300}?(?P<gpu>[\w-]+): unknown device'
        unless: [version mismatch]
      - text: 'nvidia-container-cli: '
        then: '\w+ error: .{0,300}?unknown device id: (?P<gpu>[\w-]+)'
        unless: [version mismatch]
    title: The container asks for GPU {gpu}, which the host does not have
    explanation: The toolkit checks the host's driver and GPUs before the container starts, so the server never ran.
    fix: Choose from the GPUs that nvidia-smi -L lists on the host, in --gpus, device_ids or NVIDIA_VISIBLE_DEVICES.
    folds:
      - Error response from daemon
      - OCI runtime create failed
  - message:
      text: 'nvidia-container-cli: '
      then: '\w+ error: .{0,300}?(?:libnvidia-ml\.so|cannot open shared object)'
      unless: [version mismatch]
    title: The container engine cannot find the host's NVIDIA driver libraries
    explanation: The toolkit checks the host's driver and GPUs before the container starts, so the server never ran.
    fix: >-
      Install the NVIDIA driver on the host, so that nvidia-smi works there. If it does, use Docker Engine: Docker
      Desktop for Linux and the snap package cannot see the driver (docker context use default).
    folds:
      - Error response from daemon
      - OCI runtime create failed
  - message:
      text: 'nvidia-container-cli: '
      then: '\w+ error: .{0,300}?(?:driver not loaded|driver error|driver rpc error)'
      unless: [version mismatch]
    title: The host's NVIDIA driver is not loaded or does not answer
    explanation: The toolkit checks the host's driver and GPUs before the container starts, so the server never ran.
    fix: >-
      Make nvidia-smi work on the host: reboot, or reinstall the driver for the running kernel, signed if Secure Boot is
      on. If it is only slow, turn persistence mode on with nvidia-smi -pm 1.
    folds:
      - Error response from daemon
      - OCI runtime create failed
  - message:
      text: 'nvidia-container-cli: '
      then: '\w+ error: .{0,300}?no adapters were found'
      unless: [version mismatch]
    title: WSL has no GPU to give to the container
    explanation: The toolkit checks the host's driver and GPUs before the container starts, so the server never ran.
    fix: Install the NVIDIA driver in Windows, not inside WSL, then run wsl --update and wsl --shutdown.
    folds:
      - Error response from daemon
      - OCI runtime create failed
  - message:
      text: 'nvidia-container-cli: '
      then: '\w+ error: .{0,300}?(?:device rules|BPF_CGROUP_DEVICE|devices\.allow|cgroup)'
      unless: [version mismatch]
    title: The toolkit may not change the container's device cgroup, as under rootless Docker or LXC
    explanation: The toolkit checks the host's driver and GPUs before the container starts, so the server never ran.
    fix: Run sudo nvidia-ctk config --set nvidia-container-cli.no-cgroups --in-place, or request the GPUs through CDI.
    folds:
      - Error response from daemon
      - OCI runtime create failed
  - message:
      text: 'nvidia-container-cli: '
      then: '\w+ error: .{0,300}?file exists'
      unless: [version mismatch]
    title: The image holds driver libraries of its own, where the toolkit mounts the host's
    explanation: The toolkit checks the host's driver and GPUs before the container starts, so the server never ran.
    fix: 'Rebuild the image without the NVIDIA driver: delete its libnvidia-* and libcuda.so* under /usr/lib.'
    folds:
      - Error response from daemon
      - OCI runtime create failed
  - message:
      text: 'nvidia-container-cli: '
      then: '\w+ error: .{0,300}?nvml error: (?:unknown error|gpu is lost|gpu requires reset)'
      unless: [version mismatch]
    title: One of the host's GPUs does not answer
    explanation: The toolkit checks the host's driver and GPUs before the container starts, so the server never ran.
    fix: Look for Xid lines in dmesg, and reboot the host.
    folds:
      - Error response from daemon
      - OCI runtime create failed
  - message:
      text: 'nvidia-container-cli: '
      then: '(?P<stage>\w+) error: (?P<reason>.{1,300})'
      unless: [version mismatch]
    title: 'The NVIDIA Container Toolkit stopped with this {stage} error: {reason}'
    explanation: The toolkit checks the host's driver and GPUs before the container starts, so the server never ran.
    fix: Check that nvidia-smi works on the host, then upgrade nvidia-container-toolkit and restart Docker.
    folds:
      - Error response from daemon
      - OCI runtime create failed
  - message: invoking the NVIDIA Container Runtime Hook directly
    title: This host's NVIDIA Container Toolkit takes GPUs through --runtime nvidia, not --gpus
    explanation: In CDI mode, and on a Jetson, the toolkit refuses the hook that --gpus calls.
    fix: 'Replace --gpus with --runtime nvidia -e NVIDIA_VISIBLE_DEVICES=all (in Compose, runtime: nvidia).'
    folds:
      - Error response from daemon
      - OCI runtime create failed
examples:
  - input: |-
      docker: Error response from daemon: failed to create task for container: OCI runtime create failed
      nvidia-container-cli: initialization error: WSL environment detected but no adapters were found: unknown.
    expect: WSL has no GPU
  - input: >-
      nvidia-container-cli: mount error: failed to add device rules: unable to find any existing device filters attached
      to the cgroup
    expect: no-cgroups
  - input: >-
      nvidia-container-cli: mount error: file creation failed: /merged/usr/lib/x86_64-linux-gnu/libnvidia-cfg.so.1: file
      exists: unknown.
    expect: The image holds driver libraries of its own
  - input: 'nvidia-container-cli: detection error: nvml error: unknown error: unknown.'
    expect: One of the host's GPUs does not answer
  - input: 'nvidia-container-cli: device error: 4: unknown device: unknown.'
    expect: The container asks for GPU 4, which the host does not have
  - input: >-
      nvidia-container-cli: initialization error: load library failed: libnvidia-ml.so.1: cannot open shared object file
    expect: The container engine cannot find the host's NVIDIA driver libraries
  - input: 'nvidia-container-cli: initialization error: nvml error: driver not loaded: unknown'
    expect: The host's NVIDIA driver is not loaded or does not answer
  - input: 'nvidia-container-cli: mount error: mount operation failed'
    expect: The NVIDIA Container Toolkit stopped with this mount error
  - input: >-
      invoking the NVIDIA Container Runtime Hook directly (e.g. specifying the docker --gpus flag) is not supported
    expect: This host's NVIDIA Container Toolkit takes GPUs through --runtime
  - input: |-
      docker run --gpus all vllm/vllm-openai:v0.10.2 --model org/model
      nvidia-container-cli: initialization error: nvml error: driver/library version mismatch: unknown.
    expect: null
