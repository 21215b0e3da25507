summary: The structured output backend cannot enforce a request's schema, expression or grammar.
description: >-
  Each backend supports a part of JSON Schema and of regular expressions, and a request may have only one constraint.
cases:
  - message: JSON schema contains features not supported by xgrammar
    runtime: vllm
    fails_at: request
    title: The request's JSON schema uses keywords that the xgrammar backend does not support
    explanation: >-
      The backend lacks multipleOf, uniqueItems, contains and some string formats. Older releases lack pattern and
      ranges too.
    fix: >-
      Drop those keywords, or set the backend to auto or guidance: --structured-outputs-config.backend, which is
      --guided-decoding-backend before 0.11.
  - message:
      - Failed to transform {:text} into a grammar
      - Failed to convert the grammar from Lark
      - Invalid JSON grammar specification
      - Invalid grammar specification
      - Regex uses unsupported feature for
      - backend does not support grammar specifications
    runtime: vllm
    fails_at: request
    title: The request's grammar, regular expression or JSON schema could not be compiled
    explanation: >-
      The structured output backend found it invalid, or lacks a construct that it uses, such as a look-around.
    fix: Correct or simplify it as the quoted line says. Grammars need the xgrammar or the guidance backend.
  - message:
      - only use one kind of guided decoding but
      - only use one kind of structured outputs constraint
    runtime: vllm
    fails_at: request
    title: The request has more than one structured output constraint
    explanation: A JSON schema, a regex, a choice, a grammar and a named tool each drive the decoder alone.
    fix: Keep one of response_format, guided_json, guided_regex, guided_choice and guided_grammar.
  - message:
      - Only one of regex, json_schema, or ebnf can be set
      - Only one of json_schema, regex, ebnf, or structural_tag
    runtime: sglang
    fails_at: request
    title: The request has more than one of regex, json_schema and ebnf
    explanation: Each constraint drives the decoder alone.
    fix: Keep one of them. A response_format counts as json_schema.
  - message: Request-level structured output backend selection is
    runtime: vllm
    fails_at: request
    title: The request names a structured output backend of its own
    explanation: The V1 engine uses one backend, chosen when the server starts.
    fix: Remove guided_decoding_backend from the request, and choose it at launch.
examples:
  - input: 'ValueError: The provided JSON schema contains features not supported by xgrammar.'
    expect: The request's JSON schema uses keywords that the xgrammar backend does not support
  - input: 'ValueError: Failed to transform regex into a grammar: Lookahead is not supported yet.'
    expect: The request's grammar, regular expression or JSON schema could not be compiled
  - input: 'ValueError: You can only use one kind of guided decoding but multiple are specified'
    expect: The request has more than one structured output constraint
  - input: 'ValueError: Only one of regex, json_schema, or ebnf can be set.'
    expect: The request has more than one of regex, json_schema and ebnf
  - input: 'ValueError: Request-level structured output backend selection is no longer supported.'
    expect: The request names a structured output backend of its own
  - input: |
      vllm serve org/model
      {"messages": [{"role": "user", "content": "Hi"}], "response_format": {"type": "json_object"}}
    expect: null
