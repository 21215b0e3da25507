summary: The process may not open the GPU's device files.
description: SELinux or the files' group is in the way, most often for a rootless container.
sources:
  - https://github.com/NVIDIA/nvidia-container-toolkit/issues/33
  - https://github.com/NVIDIA/nvidia-container-toolkit/issues/210
supersedes: [no-gpu-found, container-without-gpu]
cases:
  - message:
      text: 'Failed to initialize NVML: Insufficient Permissions'
      generic: true
      not_warning: true
    certainty: likely
    title: The process has no permission to open /dev/nvidia*
    explanation: SELinux keeps containers from those files, and some distributions open them only to one group.
    fix: >-
      Under SELinux, run setsebool -P container_use_devices on, or pass --security-opt label=disable, which lifts that
      container's confinement. Otherwise join the group that ls -l /dev/nvidiactl shows, and pass it on with --group-add
      (keep-groups for rootless Podman).
examples:
  - input: 'Failed to initialize NVML: Insufficient Permissions'
    expect: The process has no permission to open /dev/nvidia*
  - input: 'Failed to initialize NVML: Unknown Error'
    expect: null
