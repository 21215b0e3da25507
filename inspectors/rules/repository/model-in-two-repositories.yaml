summary: Two model repositories hold a model of the same name.
description: >-
  `--model-repository` may be given several times. Without namespacing, the names must be unique over all of them.
cases:
  - message:
      text: not unique across all model repositories
      pattern: '(?:model ''(?P<model>[^'']{1,200})'': )?not unique across all model repositories'
    runtime: triton
    title: '{model} is in more than one model repository'
    explanation: Triton loads neither copy.
    fix: Remove or rename one, or pass --model-namespacing=true.
    defaults: {model: The model}
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to poll model 'ranker': not unique across all model repositories
    expect: ranker is in more than one model repository
  - input: tritonserver --model-repository=/models/a --model-repository=/models/b
    expect: null
