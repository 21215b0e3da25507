summary: A request sends embeddings in place of a prompt, and SGLang's radix cache is on.
description: The radix cache is on by default, and SGLang refuses each such request.
cases:
  - message: input_embeds is provided while disable_radix_cache is False
    runtime: sglang
    settings: {request.input_embeds: true}
    absent: [disable_radix_cache]
    fails_at: request
    title: The request sends input_embeds, and the radix cache is on
    explanation: The cache is keyed by token ids, which such a request lacks.
    fix: Start the server with --disable-radix-cache, which costs prefix reuse.
examples:
  - input: |
      pip install sglang==0.5.5
      python -m sglang.launch_server --model-path org/model 
      {"messages": [{"role": "user", "content": "Hi"}], "input_embeds": [[0.1, 0.2]]}
    expect: The request sends input_embeds, and the radix cache is on
  - input: 'ValueError: input_embeds is provided while disable_radix_cache is False.'
    expect: The request sends input_embeds, and the radix cache is on
  - input: |
      pip install sglang==0.5.5
      python -m sglang.launch_server --model-path org/model --disable-radix-cache
      {"messages": [{"role": "user", "content": "Hi"}], "input_embeds": [[0.1, 0.2]]}
    expect: null
