summary: Edge-LLM's `llm_inference` runs a multimodal model without its vision or audio engine.
description: Those engines are built separately, and are loaded only from `--multimodalEngineDir`.
cases:
  - message:
      - --multimodalEngineDir is required for VLM engine
      - this runtime does not have a vision runner
      - this runtime does not have an audio runner
    runtime: edge-llm
    settings: {engineDir: true, build.num_deepstack_features: true}
    unless: [multimodalEngineDir]
    versions: {since: '0.10'}
    title: The model or the request needs a vision or audio engine, and none is given
    explanation: llm_inference loads only the LLM unless it is told where the others are.
    fix: Build that engine with visual_build or audio_build, and add --multimodalEngineDir with its folder.
examples:
  - input: '[15:34:05.597] [ERROR] [llm_inference.cpp:66:main] --multimodalEngineDir is required for VLM engine'
    expect: add --multimodalEngineDir
  - input: ./llm_inference --engineDir /engine --multimodalEngineDir /visual
    expect: null
