summary: This build of Triton does not know the platform that a config names.
description: Smaller images and custom builds leave some frameworks out.
cases:
  - message: 'Invalid argument: unknown platform ''{platform:word}'''
    runtime: triton
    title: This server has no backend for the platform {platform}
    explanation: The image or build leaves that framework out, or the name is misspelt.
    fix: Use the full tritonserver:YY.MM-py3 image, or correct platform in config.pbtxt.
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Invalid argument: unknown platform
      'tensorflow_graphdef'
    expect: no backend for the platform tensorflow_graphdef
  - input: |-
      name: "ranker"
      platform: "onnxruntime_onnx"
    expect: null
