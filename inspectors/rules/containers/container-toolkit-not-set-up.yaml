summary: Docker or containerd does not know the NVIDIA Container Toolkit.
description: >-
  The driver alone does not let a container use a GPU. The toolkit has to be installed and registered with the container
  engine, and for CDI it has to have written its list of devices.
cases:
  - message:
      - could not select device driver
      - 'nknown or invalid runtime name: nvidia'
      - Unknown runtime specified nvidia
      - '"nvidia-container-runtime-hook": executable file not found'
      - '"nvidia-container-runtime": executable file not found'
    title: The NVIDIA Container Toolkit is not installed, or not registered with Docker
    explanation: >-
      The container asks for a GPU, and the container engine has no runtime or device list that can provide one.
    fix: >-
      Install nvidia-container-toolkit on the host, run sudo nvidia-ctk runtime configure --runtime=docker, and restart
      docker, which stops its containers. If only --runtime nvidia fails and --gpus all works, drop --runtime nvidia.
  - message:
      - no runtime for "nvidia" is configured
      - RuntimeClass "nvidia" not found
    title: The NVIDIA Container Toolkit is not installed, or not registered with containerd
    explanation: >-
      The container asks for a GPU, and the container engine has no runtime or device list that can provide one.
    fix: >-
      Install nvidia-container-toolkit on the host, run sudo nvidia-ctk runtime configure --runtime=containerd, and
      restart containerd, which stops its containers. If the RuntimeClass nvidia is missing, create it, or remove
      runtimeClassName where NVIDIA's runtime is the default.
  - message:
      - unresolvable CDI devices nvidia.com/gpu
      - failed to discover GPU vendor from CDI
    title: The NVIDIA Container Toolkit is not installed, or has not written its list of CDI devices
    explanation: >-
      The container asks for a GPU, and the container engine has no runtime or device list that can provide one.
    fix: >-
      Install nvidia-container-toolkit on the host, and run sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml.
      Run it again after each driver update.
examples:
  - input: 'docker: Error response from daemon: could not select device driver "" with capabilities: [[gpu]].'
    expect: configure --runtime=docker
  - input: 'docker: Error response from daemon: unknown or invalid runtime name: nvidia.'
    expect: drop --runtime nvidia
  - input: 'Error: setting up CDI devices: unresolvable CDI devices nvidia.com/gpu=all'
    expect: run sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml
  - input: 'Failed to create pod sandbox: no runtime for "nvidia" is configured'
    expect: configure --runtime=containerd, and restart containerd
  - input: |
      docker run --runtime nvidia --gpus all vllm/vllm-openai:v0.10.2 --model org/model
    expect: null
