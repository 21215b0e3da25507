summary: The structured output backend cannot work with the model's tokenizer.
description: >-
  A backend needs the text of every token, and reads it from only some kinds of tokenizer. Another backend may take this
  one.
cases:
  - message: Mistral tokenizer is not supported for the '
    runtime: vllm
    fails_at: request
    title: The structured output backend does not work with the Mistral tokenizer
    explanation: The guidance and lm-format-enforcer backends need a Hugging Face tokenizer.
    fix: Set --structured-outputs-config.backend to xgrammar, or start with --tokenizer-mode hf.
  - message: Grammar backend disabled because tokenizer is not supported
    runtime: sglang
    severity: info
    title: Structured output is off, because XGrammar does not support the model's tokenizer
    explanation: Requests with a JSON schema, a regex or a grammar will not be served.
    fix: If they are needed, start with --grammar-backend llguidance or outlines.
examples:
  - input: 'ValueError: Mistral tokenizer is not supported for the ''guidance'' structured output backend.'
    expect: The structured output backend does not work with the Mistral tokenizer
  - input: '[2026-01-02 10:00:00] Grammar backend disabled because tokenizer is not supported by XGrammar'
    expect: Structured output is off, because XGrammar does not support the model's tokenizer
  - input: vllm serve org/model --tokenizer-mode mistral
    expect: null
