summary: The server loaded its model, and stopped because its own first request failed.
description: >-
  SGLang's first request compiles kernels, and can time out. For one that went to a proxy, see
  `proxy-takes-local-requests`.
sources:
  - https://github.com/sgl-project/sglang/pull/7341
  - https://github.com/sgl-project/sglang/issues/9814
cases:
  - message:
      text: Read timed out. (read timeout={})
      generic: true
    runtime: sglang
    certainty: possible
    last_resort: true
    beside: warmup error
    title: SGLang's warm-up request to itself got no answer in time, so it shut down
    explanation: >-
      The first request compiles kernels, which for DeepGEMM can take longer than the timeout. A hung rank has the same
      effect.
    fix: >-
      Compile first with python3 -m sglang.compile_deep_gemm and the same flags, and keep ~/.cache between starts. Or
      raise SGLANG_WARMUP_TIMEOUT, or add --skip-server-warmup.
    folds:
      - timed out
examples:
  - input: |
      [2026-01-02 10:00:00] Initialization failed. warmup error: Traceback (most recent call last):
      requests.exceptions.ReadTimeout: HTTPConnectionPool(host='127.0.0.1', port=30000): Read timed out. (read timeout=600)
    expect: SGLang's warm-up request to itself got no answer in time, so it shut down
  - input: |
      python -m sglang.launch_server --model-path org/model
      requests.exceptions.ReadTimeout: Read timed out. (read timeout=600)
    expect: null
