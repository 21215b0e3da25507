summary: This build of tritonserver has no ensemble scheduler.
description: Released images have it. In a build of your own it is optional.
cases:
  - message:
      - unexpected platform type 'ensemble'
      - ensemble scheduling not supported
    runtime: triton
    title: This tritonserver was built without ensembles, so it cannot load {model}
    explanation: In a build of your own, the ensemble scheduler is optional.
    fix: Build it again with --backend=ensemble for build.py, or use a released image.
    defaults: {model: the model}
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] Poll failed for model directory 'chain': unexpected platform type
      'ensemble' for chain
    expect: This tritonserver was built without ensembles, so it cannot load chain
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] Poll failed for model directory 'ranker': unexpected platform type 'onnx'
      for ranker
    expect: null
