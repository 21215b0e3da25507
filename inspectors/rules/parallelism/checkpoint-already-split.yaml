summary: A checkpoint that is stored in one part for each GPU is loaded on another number of GPUs.
description: Some of FastDeploy's checkpoints are published already split for tensor parallelism.
cases:
  - message: Your model only supports loading with tp{ranks}
    runtime: fastdeploy
    quotes: [tensor_parallel_size]
    title: The checkpoint is already split for {ranks} GPUs, and is loaded on another number
    explanation: The checkpoint has one rank folder for each GPU, and cannot be split again.
    fix: Set --tensor-parallel-size to {ranks}, or download a checkpoint that is not split.
examples:
  - input: 'ValueError: Your model only supports loading with tp4'
    expect: The checkpoint is already split for 4 GPUs, and is loaded on another number
  - input: python -m fastdeploy.entrypoints.openai.api_server --model org/model --tensor-parallel-size 4
    expect: null
