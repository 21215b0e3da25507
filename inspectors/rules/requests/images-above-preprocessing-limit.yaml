summary: A request has more images than Triton's preprocessing model allows.
description: The limit is `max_num_images`. It should match the size of the engine's prompt table.
cases:
  - message: The number of images in the request ({given}) exceeds the maximum allowed ({most})
    runtime: tensorrt-llm
    fails_at: request
    title: The request has {given} images, and preprocessing allows {most}
    explanation: max_num_images limits the images of a request to what the engine's prompt table holds.
    fix: >-
      Send fewer images, or raise max_num_images in preprocessing's config.pbtxt and --max_multimodal_len in a rebuild.
examples:
  - input: >-
      tritonclient.utils.InferenceServerException: The number of images in the request (3) exceeds the maximum allowed
      (1)
    expect: has 3 images, and preprocessing allows 1
  - input: |-
      [TensorRT-LLM] TensorRT-LLM version: 0.12.0
      tritonclient.utils.InferenceServerException: The number of images in the request is 3
    expect: null
