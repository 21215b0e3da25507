summary: A request asks for log-probabilities, and the server was not started for them.
description: FastDeploy computes them only with `--enable-logprob`.
cases:
  - message:
      - Logprobs is disabled, please enable it
      - is only supported if `enable_logprob` is set to true
    runtime: fastdeploy
    settings: {request.logprobs|top_logprobs|prompt_logprobs: true}
    absent: [enable_logprob]
    fails_at: request
    title: The request asks for log-probabilities, but the server was started without --enable-logprob
    explanation: Log-probabilities are off by default, and such a request is refused.
    fix: Add --enable-logprob to the launch, or leave logprobs and top_logprobs out of the request.
examples:
  - input: |
      python -m fastdeploy.entrypoints.openai.api_server --model org/model 
      {"messages": [{"role": "user", "content": "Hi"}], "logprobs": true}
    expect: The request asks for log-probabilities
  - input: 'ValueError: Logprobs is disabled, please enable it in startup config.'
    expect: The request asks for log-probabilities
  - input: |
      python -m fastdeploy.entrypoints.openai.api_server --model org/model --enable-logprob
      {"messages": [{"role": "user", "content": "Hi"}], "logprobs": true}
    expect: null
