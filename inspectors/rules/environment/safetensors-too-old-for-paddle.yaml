summary: The installed safetensors package has no support for Paddle.
description: FastDeploy and PaddleOCR read weights through it.
sources:
  - https://github.com/PaddlePaddle/PaddleOCR/issues/16913
cases:
  - message: 'SafetensorError: framework paddle is invalid'
    title: The installed safetensors cannot load tensors for Paddle
    explanation: Releases up to 0.6.2 lack that framework.
    fix: Run pip install "safetensors>=0.7.0".
examples:
  - input: 'safetensors_rust.SafetensorError: framework paddle is invalid'
    expect: The installed safetensors cannot load tensors for Paddle
  - input: |
      pip install safetensors==0.7.0
      python -m fastdeploy.entrypoints.openai.api_server --model org/model
    expect: null
