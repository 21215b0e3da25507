summary: A request uses an API that the model was not loaded for.
description: >-
  A server loads a model either to generate text or to pool it into embeddings and scores, and has only the routes of
  that task. A chat client and an embedding client therefore need a server each.
cases:
  - message:
      text: 'The model does not support '
      then: (?P<api>[\w ()]{0,20}(?:Completions|Responses|Messages)[\w ()]{0,20}) API
    runtime: vllm
    fails_at: request
    quotes:
      - task
      - runner
      - convert
    title: The client calls the {api} API, which this model is not served for
    explanation: The model was loaded for pooling, as an embedding model or a reranker, and generates no text.
    fix: >-
      Use /v1/embeddings or /score with this model, and serve a generative model for chat. If it is one, remove --task,
      --runner or --convert from the launch.
  - message:
      text: 'The model does not support '
      then: (?P<api>[\w ()]{0,20}Trans[\w ()]{0,30}) API
    runtime: vllm
    fails_at: request
    quotes:
      - task
      - runner
      - convert
    title: The client calls the {api} API, which this model is not served for
    explanation: Only speech models have this route.
    fix: Serve a speech model, such as Whisper.
  - message:
      text: 'The model does not support '
      then: (?P<api>[A-Z][\w ()]{1,40}) API
    runtime: vllm
    fails_at: request
    quotes:
      - task
      - runner
      - convert
    title: The client calls the {api} API, which this model is not served for
    explanation: The model was loaded for another task, and a server has only the routes of its own.
    fix: >-
      Serve an embedding model or a reranker with --runner pooling (--task embed or score in older releases), on a port
      of its own.
  - message: does not appear to be an embedding model
    runtime: sglang
    fails_at: request
    title: The client calls the embedding API, which this model is not served for
    explanation: The model was loaded for another task, and a server has only the routes of its own.
    fix: Serve an embedding model or a reranker with --is-embedding, on a port of its own.
examples:
  - input: '{"object":"error","message":"The model does not support Chat Completions API","code":400}'
    expect: serve a generative model for chat
  - input: '{"object":"error","message":"The model does not support Transcriptions API","code":400}'
    expect: Serve a speech model
  - input: '{"object":"error","message":"The model does not support Embeddings API","code":400}'
    expect: with --runner pooling
  - input: 'ValueError: This model does not appear to be an embedding model by default. Please add `--is-embedding`'
    expect: with --is-embedding
  - input: vllm serve org/model --runner pooling
    expect: null
