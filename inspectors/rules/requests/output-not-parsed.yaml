summary: The server could not parse or decode what the model generated.
description: The request was valid. The model wrote a malformed tool call or message, or went on past its end.
sources:
  - https://github.com/vllm-project/vllm/issues/22519
  - https://github.com/vllm-project/vllm/issues/50690
  - https://github.com/vllm-project/vllm/issues/23567
cases:
  - message:
      - Error in extracting tool call from response
      - Error trying to handle streaming tool call
    runtime: vllm
    fails_at: request
    severity: warning
    quotes: [tool_call_parser]
    title: The tool-call parser could not read a call that the model wrote
    explanation: >-
      The call was cut off by max_tokens, is not valid JSON, or is in another parser's format. The server goes on, and
      returns the call as text.
    fix: >-
      Check that --tool-call-parser is the model's own, and raise max_tokens. tool_choice set to "required" or to a
      function forces valid JSON.
    folds:
      - JSONDecodeError
      - MalformedJSON
      - partial_json_parser
  - message: Unexpected token {} while expecting start token
    fails_at: request
    certainty: likely
    quotes: [request.ignore_eos]
    title: gpt-oss went on past the end of its turn, and the Harmony parser refuses what follows
    explanation: >-
      The request has ignore_eos, or the model's generation_config.json is an early one that lacks the stop token
      <|call|> (200012).
    fix: >-
      Remove ignore_eos, or use /v1/completions for load tests. Otherwise download the model's latest
      generation_config.json, whose eos_token_id has 200002, 199999 and 200012.
  - message: unexpected tokens remaining in message header
    fails_at: request
    title: gpt-oss wrote a malformed message header, which the Harmony parser refuses
    explanation: The model sometimes samples one, mostly around tool calls. Only that request fails.
    fix: Retry the request, and upgrade the runtime and openai-harmony. Keep the temperature at 1.0 or below.
  - message:
      - text: 'IndexError: piece id is out of range'
        generic: true
      - text: 'argument ''tokens'': ''NoneType'' object cannot be converted to'
        generic: true
    runtime: vllm
    fails_at: request
    certainty: likely
    title: The model produced a token id that its tokenizer does not have
    explanation: >-
      The embedding has more rows than the tokenizer has tokens, and a high temperature or bad logits chose one.
    fix: >-
      Use the tokenizer that was saved with the weights, and a top_p below 1. If it persists, run in bfloat16 or
      upgrade.
examples:
  - input: |
      ERROR 05-12 10:00:00 [hermes_tool_parser.py:110] Error in extracting tool call from response.
      json.decoder.JSONDecodeError: Extra data: line 2 column 1 (char 71)
    expect: The tool-call parser could not read a call that the model wrote
  - input: 'openai_harmony.HarmonyError: Unexpected token 200002 while expecting start token 200006'
    expect: gpt-oss went on past the end of its turn
  - input: 'openai_harmony.HarmonyError: unexpected tokens remaining in message header: ["to=functions.search"]'
    expect: gpt-oss wrote a malformed message header, which the Harmony parser refuses
  - input: |
      pip install vllm==0.11.0
      vllm serve org/model
      IndexError: piece id is out of range.
    expect: The model produced a token id that its tokenizer does not have
  - input: vllm serve openai/gpt-oss-20b
    expect: null
