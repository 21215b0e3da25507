summary: A request sends text to a server that was started without a tokenizer.
description: '`--skip-tokenizer-init` is for clients that tokenize by themselves.'
cases:
  - message:
      - cannot pass text prompts when `skip_tokenizer_init
      - Unable to get tokenizer because {:text}skip_tokenizer
    runtime: vllm
    fails_at: request
    title: The request sends text, and the server was started with --skip-tokenizer-init
    explanation: Without a tokenizer it takes and returns token ids only.
    fix: Remove --skip-tokenizer-init, or send token ids.
  - message: skip_tokenizer_init=True cannot accept text prompts
    runtime: sglang
    fails_at: request
    title: The request sends text, and the engine was started without a tokenizer
    explanation: With --skip-tokenizer-init it takes and returns token ids only.
    fix: Send input_ids, or remove --skip-tokenizer-init.
examples:
  - input: 'ValueError: You cannot pass text prompts when `skip_tokenizer_init` is True'
    expect: The request sends text, and the server was started with --skip-tokenizer-init
  - input: 'ValueError: The engine initialized with skip_tokenizer_init=True cannot accept text prompts.'
    expect: The request sends text, and the engine was started without a tokenizer
  - input: vllm serve org/model --skip-tokenizer-init
    expect: null
