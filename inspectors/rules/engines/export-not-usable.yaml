summary: Edge-LLM cannot export a checkpoint, or cannot read the ONNX model that it exported.
description: >-
  The export runs on a host and the build on the device, so files and releases easily part ways between them.
sources:
  - https://github.com/NVIDIA/TensorRT-Edge-LLM/issues/162
cases:
  - message:
      text: '] Failed to parse ONNX file: {path:word}'
      generic: true
    runtime: edge-llm
    title: TensorRT cannot read the exported model {path}
    explanation: >-
      The file or its external weights were not copied whole, the plugin library was not loaded, or the export is of
      another release than the builder.
    fix: >-
      Copy the whole export again, set EDGELLM_PLUGIN_PATH to libNvInfer_edgellm_plugin.so, and export and build with
      one release. TensorRT's own lines above name the node.
  - message: 'tensorrt_edgellm.scripts.export: No safetensors files found in {path:word}'
    runtime: edge-llm
    title: The export has no safetensors weights to read in {path}
    explanation: The exporter does not read pytorch_model.bin files, which are all that some checkpoints have.
    fix: Load the model in Transformers and write it again with save_pretrained, then export from that folder.
examples:
  - input: '[15:34:05.597] [ERROR] [builderUtils.cpp:66:parse] Failed to parse ONNX file: /onnx/model.onnx'
    expect: cannot read the exported model /onnx/model.onnx
  - input: '10:00:00  ERROR     tensorrt_edgellm.scripts.export: No safetensors files found in /models/m'
    expect: no safetensors weights to read in /models/m
  - input: ./llm_build --onnxDir /onnx --engineDir /engine
    expect: null
