summary: A request asks for something that the server was not started with.
description: >-
  Chat templates in a request, embeddings as input and custom logit processors are off by default, because they are safe
  only with trusted clients.
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/2624
cases:
  - message: but --trust-request-chat-template is not set
    runtime: vllm
    fails_at: request
    title: The request brings a chat template of its own, and the server does not trust it
    explanation: A template is code, so vLLM refuses it by default.
    fix: >-
      Leave chat_template out of the request, and pass it with --chat-template. Or, if all clients are trusted, add
      --trust-request-chat-template.
  - message: You must set `--enable-{kind:word}-embeds`
    runtime: vllm
    fails_at: request
    title: The request sends embeddings, and the server was started without --enable-{kind}-embeds
    explanation: Embeddings as input are off by default.
    fix: 'Add --enable-{kind}-embeds, if all clients are trusted: a malformed tensor can stop the engine.'
  - message: Please set `--enable-{feature:word}` to enable this feature
    runtime: sglang
    fails_at: request
    title: The request uses a feature that needs --enable-{feature}
    explanation: The feature is off by default, and such a request is refused.
    fix: Add --enable-{feature} to the launch, or leave that field out of the request.
examples:
  - input: 'ValueError: Chat template is passed with request, but --trust-request-chat-template is not set.'
    expect: The request brings a chat template of its own, and the server does not trust it
  - input: 'ValueError: You must set `--enable-prompt-embeds` to input `prompt_embeds`.'
    expect: The request sends embeddings, and the server was started without --enable-prompt-embeds
  - input: >-
      ValueError: The server is not configured to enable custom logit processor. Please set
      `--enable-custom-logit-processor` to enable this feature.
    expect: The request uses a feature that needs --enable-custom-logit-processor
  - input: vllm serve org/model --trust-request-chat-template
    expect: null
