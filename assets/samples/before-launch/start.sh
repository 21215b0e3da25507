#!/bin/sh
# Sample data, written for Servescope.
pip install fastdeploy-gpu==2.1.0
python -m fastdeploy.entrypoints.openai.api_server \
  --model /models/ERNIE-4.5-0.3B-Paddle \
  --max-model-len 16384 \
  --tensor-parallel-size 4 \
  --enable-prefix-caching
