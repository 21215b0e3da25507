summary: A request holds something that the tokenizer of Mistral models does not allow.
description: mistral_common builds the prompt without a chat template, and checks each message strictly.
cases:
  - message: is not supported for Mistral tokenizers
    runtime: vllm
    fails_at: request
    title: The request sets a chat template or keeps special tokens, which the Mistral tokenizer does not allow
    explanation: mistral_common builds the prompt and decodes by itself.
    fix: >-
      Leave chat_template, chat_template_kwargs and skip_special_tokens out of the request, or start with
      --tokenizer-mode hf (auto in older releases).
  - message:
      - but must be a-z, A-Z, 0-9, with a length of 9
      - Tool call IDs should be alphanumeric strings with length 9
    fails_at: request
    last_resort: true
    title: A tool call's id is not in the form that Mistral models require
    explanation: >-
      The id must be exactly 9 letters and digits. The ids of other servers and of agent frameworks are longer.
    fix: Send back the ids that this server gave, or cut each to 9 letters and digits.
examples:
  - input: 'ValueError: chat_template is not supported for Mistral tokenizers.'
    expect: The request sets a chat template or keeps special tokens
  - input: >-
      InvalidFunctionCallException: Tool call id was call_0123456789 but must be a-z, A-Z, 0-9, with a length of 9.
    expect: A tool call's id is not in the form that Mistral models require
  - input: vllm serve org/model --tokenizer-mode mistral
    expect: null
