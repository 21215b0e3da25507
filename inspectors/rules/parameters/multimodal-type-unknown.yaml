summary: Triton's preprocessing model does not support this type of multimodal model.
description: TensorRT-LLM can build engines for more types than the backend's templates can serve.
cases:
  - message: Currently supported multi-modal models are {:text}Got {kind:word}.
    runtime: tensorrt-llm
    title: This release's preprocessing model does not know the multimodal model type {kind}
    explanation: Each type needs code of its own there, which came to the backend later than to the converter.
    fix: Use the backend's templates and image from a release whose multimodal guide lists {kind}.
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'preprocessing' version 1: Internal: AssertionError:
      [TensorRT-LLM][ERROR] Currently supported multi-modal models are llava, blip2-opt and vila. Got qwen2_vl.
    expect: multimodal model type qwen2_vl
  - input: I0102 10:00:00.000001 7 server.cc:100] successfully loaded 'preprocessing'
    expect: null
