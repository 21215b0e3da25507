summary: Edge-LLM does not find a file that belongs beside the engine or the ONNX model.
description: An engine needs its config, tokenizer, chat template and embedding table in the same folder.
cases:
  - message:
      - '[ERROR] {:text}tokenizer.json not found in '
      - 'Failed to open tokenizer.json: '
      - 'Chat template file not found: '
      - 'Failed to open chat template file: '
    runtime: edge-llm
    title: The folder lacks the tokenizer or the chat template that the export wrote
    explanation: >-
      The builder copies tokenizer.json, tokenizer_config.json and the processed chat template from the ONNX folder to
      the engine's, and the runtime needs all three.
    fix: Copy the whole exported folder to the device and build again, or copy those files beside the engine.
    folds:
      - processed_chat_template.json exists
      - format specified in the documentation
  - message:
      - 'Embedding file not found: '
      - 'Failed to copy embedding.safetensors from '
    runtime: edge-llm
    title: The engine's folder lacks its embedding table
    explanation: From 0.5 the table is a file beside the engine, which the builder copies from the ONNX folder.
    fix: Copy embedding.safetensors from the export, or export again with the runtime's own release.
  - message:
      - text: '] Failed to open config file: {path:word}'
        generic: true
      - text: 'Failed to open engine file: {path:word}'
        generic: true
    runtime: edge-llm
    title: '{path} cannot be opened'
    explanation: >-
      The flag must name the folder that holds the file itself. An export has llm and visual subfolders, and a build for
      speculation writes base and draft files in place of the plain ones.
    fix: >-
      Point --onnxDir at the export's llm subfolder, and --engineDir at the folder that llm_build wrote. For base and
      draft engines, add --specDecode (earlier --eagle).
  - message: 'No valid multimodal engine found in '
    runtime: edge-llm
    title: --multimodalEngineDir holds no vision or audio engine that loads
    explanation: Vision and audio engines are built separately from the LLM's.
    fix: Run visual_build or audio_build, and give its --engineDir as --multimodalEngineDir.
examples:
  - input: >-
      [15:34:05.597] [ERROR] [llm_inference.cpp:66:main] Chat template file not found:
      /engine/processed_chat_template.json
    expect: lacks the tokenizer or the chat template
  - input: '[15:34:05.597] [ERROR] [llm_inference.cpp:66:main] Embedding file not found: /engine/embedding.safetensors'
    expect: lacks its embedding table
  - input: '[15:34:05.597] [ERROR] [llm_inference.cpp:66:main] Failed to open config file: /onnx/config.json'
    expect: /onnx/config.json cannot be opened
  - input: '[15:34:05.597] [ERROR] [llm_inference.cpp:66:main] No valid multimodal engine found in /engine'
    expect: holds no vision or audio engine
  - input: '[ERROR] Failed to open config file: /etc/other.json'
    expect: null
