summary: Guided decoding is on beside speculative decoding, which FastDeploy does not support.
description: Some releases refuse to start. Others start with guided decoding turned off, and say so in a warning.
cases:
  - message: currently do not support guided_decoding
    runtime: fastdeploy
    title: Guided decoding is combined with speculative decoding or a multimodal model
    explanation: This release supports it for plain text decoding alone.
    fix: Set --guided-decoding-backend to off, or remove --speculative-config.
  - message: currently do not support Guided decoding, set off
    runtime: fastdeploy
    severity: warning
    title: Guided decoding is turned off, because speculative decoding is on or the device is an XPU
    explanation: The server starts, and refuses requests for structured output.
    fix: Remove --speculative-config to get guided decoding.
examples:
  - input: 'AssertionError: speculative decoding currently do not support guided_decoding'
    expect: Guided decoding is combined with speculative decoding or a multimodal model
  - input: WARNING  2026-01-02 10:00:00,000 4711  config.py[line:1302] Speculative Decoding and XPU currently do not support Guided decoding, set off.
    expect: Guided decoding is turned off, because speculative decoding is on or the device is an XPU
  - input: python -m fastdeploy.entrypoints.openai.api_server --model org/model --guided-decoding-backend xgrammar
    expect: null
