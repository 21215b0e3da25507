summary: The installed Paddle is not the build that FastDeploy was compiled against.
description: FastDeploy's operators are compiled against one commit of Paddle. It warns of any other, and goes on.
cases:
  - message: is inconsistent with the Paddle code version
    runtime: fastdeploy
    severity: info
    title: The installed Paddle is another build than the one that FastDeploy was compiled against
    explanation: Another build often works. If the workers then fail with a missing symbol or operator, this is why.
    fix: Install the paddlepaddle-gpu version that this FastDeploy release's installation guide names.
examples:
  - input: WARNING  2026-01-02 10:00:00,000 4711  config.py[line:1302] The Paddle version in the current environment is inconsistent with the Paddle code version used during FastDeploy compilation.
    expect: The installed Paddle is another build than the one that FastDeploy was compiled against
  - input: |
      pip install paddlepaddle-gpu==3.2.0 fastdeploy-gpu==2.3.0
      python -m fastdeploy.entrypoints.openai.api_server --model org/model
    expect: null
