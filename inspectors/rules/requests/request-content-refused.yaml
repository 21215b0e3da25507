summary: A request is well-formed JSON, and holds something that the server or the model cannot take.
description: Only that request fails. The fix is in the client.
cases:
  - message:
      - text: prompt cannot be empty
        generic: true
      - text: Prompt cannot be empty
        generic: true
    runtime: vllm
    fails_at: request
    title: The request's prompt is empty
    explanation: There is no token to continue from. A template that drops every message has the same effect.
    fix: Filter out empty prompts and inputs in the client.
  - message: When using `tool_choice`, `tools` must be set
    runtime: vllm
    fails_at: request
    title: The request has tool_choice and no tools
    explanation: vLLM refuses tool_choice when there is no tool to choose.
    fix: Send tools, or leave tool_choice out.
  - message:
      - truncate_prompt_tokens value {:text}is greater than max_model_len
      - truncate_prompt_tokens={} cannot be greater than max_model_len =
    runtime: vllm
    fails_at: request
    title: The request's truncate_prompt_tokens is above the server's context
    explanation: A prompt cannot be cut to a length that the model does not take.
    fix: Set it to --max-model-len or less, or to -1, which means the whole context.
  - message:
      text: Maximum file size exceeded
      generic: true
    runtime: vllm
    fails_at: request
    title: The audio file is larger than the server allows
    explanation: The limit is 25 MB by default.
    fix: Raise VLLM_MAX_AUDIO_CLIP_FILESIZE_MB where the server runs, or compress or split the recording.
  - message:
      - 'Unknown part type: {kind:word}'
      - 'Unknown content part type: {kind:word}'
      - 'Unsupported chat content part type: ''{kind:word}'''
    fails_at: request
    title: A message has a part of the type {kind}, which the chat API does not take
    explanation: input_text and input_image belong to the Responses API, and image to Transformers' own format.
    fix: Use the types text, image_url, video_url and input_audio. Images go in image_url.url.
  - message:
      - 'must be larger than factor:'
      - absolute aspect ratio must be smaller than
    fails_at: request
    title: An image is too small or too narrow for the model's vision encoder
    explanation: Qwen's vision models need at least 28 pixels on each side, and an aspect ratio below 200.
    fix: Pad or resize the image before sending it.
  - message:
      - Cannot set both `continue_final_message` and
      - Cannot set both `add_generation_prompt` and
    fails_at: request
    title: The request sets both continue_final_message and add_generation_prompt
    explanation: One continues the last message and the other begins a new one. add_generation_prompt is on by default.
    fix: 'Send "add_generation_prompt": false with continue_final_message.'
  - message: does not support matryoshka representation
    fails_at: request
    title: The request asks for embeddings of a given size, and the model is not marked as able to shorten them
    explanation: dimensions needs a Matryoshka model. Some clients send it by default.
    fix: >-
      Leave dimensions out. If the model was trained for it, set is_matryoshka to true in its config, with
      --hf-overrides in vLLM or --json-model-override-args in SGLang.
examples:
  - input: |
      pip install vllm==0.11.0
      vllm serve org/model
      ValueError: The decoder prompt cannot be empty
    expect: The request's prompt is empty
  - input: 'ValueError: When using `tool_choice`, `tools` must be set.'
    expect: The request has tool_choice and no tools
  - input: >-
      ValueError: truncate_prompt_tokens value is greater than max_model_len. Please, select a smaller truncation size.
    expect: The request's truncate_prompt_tokens is above the server's context
  - input: |
      pip install vllm==0.11.0
      vllm serve org/model
      ValueError: Maximum file size exceeded.
    expect: The audio file is larger than the server allows
  - input: 'NotImplementedError: Unknown part type: input_text'
    expect: A message has a part of the type input_text, which the chat API does not take
  - input: 'ValueError: height:20 or width:640 must be larger than factor:28'
    expect: An image is too small or too narrow for the model's vision encoder
  - input: 'ValueError: Cannot set both `continue_final_message` and `add_generation_prompt` to True.'
    expect: The request sets both continue_final_message and add_generation_prompt
  - input: >-
      ValueError: Model "org/model" does not support matryoshka representation, changing output dimensions will lead to
      poor results.
    expect: The request asks for embeddings of a given size
  - input: 'ValueError: Maximum file size exceeded.'
    expect: null
