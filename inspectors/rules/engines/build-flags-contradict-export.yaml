summary: The flags of Edge-LLM's `llm_build` ask for something that the ONNX model was not exported for.
description: The export fixes a model's role in speculative decoding, and whether it has LoRA inputs.
cases:
  - message: 'Build mode does not match config: engine_role='
    runtime: edge-llm
    title: llm_build's flags do not match the role that the model was exported for
    explanation: An export is a plain LLM, the base of speculative decoding, or its draft.
    fix: Pass --specBase for a base model, --specDraft for a draft, and neither for a plain one.
  - message: Failed to find any LoRA weights inputs in the ONNX model
    runtime: edge-llm
    title: --maxLoraRank is set, but the ONNX model has no LoRA inputs
    explanation: LoRA inputs are added in a separate step after the export.
    fix: Run tensorrt-edgellm-insert-lora on the ONNX folder before the build, or leave --maxLoraRank out.
examples:
  - input: '[15:34:05.597] [ERROR] [llmBuilder.cpp:66:build] Build mode does not match config: engine_role=draft'
    expect: --specDraft for a draft
  - input: '[15:34:05.597] [ERROR] [llmBuilder.cpp:66:build] Failed to find any LoRA weights inputs in the ONNX model'
    expect: tensorrt-edgellm-insert-lora
  - input: ./llm_build --onnxDir /onnx --engineDir /engine --maxLoraRank 16
    expect: null
