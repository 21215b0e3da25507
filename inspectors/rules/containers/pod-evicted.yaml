summary: Kubernetes evicted the pod for the disk space or the memory that it used.
description: >-
  Weights that are downloaded into the container's own file system or an emptyDir count as ephemeral storage.
cases:
  - message: 'The node was low on resource: memory'
    title: 'The pod was evicted: the node ran out of memory'
    explanation: A pod that uses more host RAM than it requests is evicted first.
    fix: Set resources.requests.memory to what the server really uses, or choose a node with more RAM.
    folds:
      - code 137
      - 'code: 137'
      - 'Code: 137'
  - message: 'The node was low on resource: ephemeral-storage'
    title: 'The pod was evicted: the node ran out of ephemeral storage'
    explanation: Downloaded weights and compile caches fill the node's disk, unless they go to a persistent volume.
    fix: >-
      Mount a PersistentVolumeClaim at the model cache (HF_HOME, /root/.cache/huggingface), or raise the
      ephemeral-storage limit and the node's disk size.
    folds:
      - code 137
      - 'code: 137'
      - 'Code: 137'
  - message:
      - text: 'ephemeral local storage usage exceeds the total limit of containers '
        then: (?P<limit>\d+\w*)
      - text: 'exceeded its local ephemeral storage limit '
        then: \\?"(?P<limit>\w+)
    title: 'The pod was evicted: it used more than its {limit} of ephemeral storage'
    explanation: Downloaded weights and compile caches fill the node's disk, unless they go to a persistent volume.
    fix: >-
      Mount a PersistentVolumeClaim at the model cache (HF_HOME, /root/.cache/huggingface), or raise the
      ephemeral-storage limit and the node's disk size.
    folds:
      - code 137
      - 'code: 137'
      - 'Code: 137'
  - message:
      text: 'Usage of EmptyDir volume '
      then: \\?"(?P<volume>[\w.-]*shm[\w.-]*)\\?" exceeds the limit \\?"(?P<limit>\w+)
    title: 'The pod was evicted: its shared memory outgrew {limit}'
    explanation: An emptyDir's sizeLimit is enforced by eviction.
    fix: Raise the sizeLimit of {volume}, the volume at /dev/shm, to 16Gi or more.
    folds:
      - code 137
      - 'code: 137'
      - 'Code: 137'
  - message:
      text: 'Usage of EmptyDir volume '
      then: \\?"(?P<volume>[\w.-]+)\\?" exceeds the limit \\?"(?P<limit>\w+)
    title: 'The pod was evicted: it used more than its {limit} of ephemeral storage'
    explanation: Downloaded weights and compile caches fill the node's disk, unless they go to a persistent volume.
    fix: >-
      Mount a PersistentVolumeClaim at the model cache (HF_HOME, /root/.cache/huggingface), or raise the sizeLimit of
      {volume}.
    folds:
      - code 137
      - 'code: 137'
      - 'Code: 137'
examples:
  - input: 'Warning  Evicted  kubelet  The node was low on resource: ephemeral-storage.'
    expect: 'The pod was evicted: the node ran out of ephemeral storage'
  - input: 'Message: Pod ephemeral local storage usage exceeds the total limit of containers 10Gi.'
    expect: 'The pod was evicted: it used more than its 10Gi of ephemeral storage'
  - input: 'Message: Usage of EmptyDir volume "cache" exceeds the limit "20Gi".'
    expect: raise the sizeLimit of cache
  - input: 'Message: The node was low on resource: memory.'
    expect: 'The pod was evicted: the node ran out of memory'
  - input: Warning  Evicted  kubelet  Usage of EmptyDir volume "dshm" exceeds the limit "2Gi".
    expect: its shared memory outgrew 2Gi
  - input: |-
      docker run --gpus all vllm/vllm-openai:v0.10.2 --model org/model
      Normal  NodeHasNoDiskPressure  kubelet  Node gpu-1 status is now: NodeHasNoDiskPressure
    expect: null
