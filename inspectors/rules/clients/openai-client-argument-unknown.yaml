summary: A script passes the OpenAI client an argument that only the server knows.
description: The client takes OpenAI's own arguments by name. Others, such as `top_k`, go in `extra_body`.
cases:
  - message: Completions.create() got an unexpected keyword argument '{name:word}'
    fails_at: request
    title: The OpenAI client has no argument named {name}
    explanation: >-
      The client refuses the call before anything is sent. Options beyond OpenAI's own go in a separate argument.
    fix: 'Pass it as extra_body={{"{name}": ...}}.'
examples:
  - input: 'TypeError: Completions.create() got an unexpected keyword argument ''top_k'''
    expect: The OpenAI client has no argument named top_k
  - input: 'TypeError: Client.__init__() got an unexpected keyword argument ''proxies'''
    expect: null
