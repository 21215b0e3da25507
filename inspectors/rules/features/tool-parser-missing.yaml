summary: Automatic tool choice is on, and no tool-call parser is named.
description: Each family of models writes tool calls in a format of its own, and vLLM has no default parser.
cases:
  - message: 'Error: --enable-auto-tool-choice requires'
    runtime: vllm
    settings: {enable_auto_tool_choice: true}
    absent: [tool_call_parser|tool_call]
    title: --enable-auto-tool-choice is set without --tool-call-parser
    explanation: vLLM needs to know the format of the model's tool calls, and refuses to start without it.
    fix: Add --tool-call-parser with the model's format, such as hermes for Qwen or llama3_json for Llama 3.
examples:
  - input: |
      pip install vllm==0.17.0
      vllm serve org/model --enable-auto-tool-choice
    expect: --enable-auto-tool-choice is set without --tool-call-parser
  - input: 'TypeError: Error: --enable-auto-tool-choice requires --tool-call-parser'
    expect: --enable-auto-tool-choice is set without --tool-call-parser
  - input: |
      pip install vllm==0.17.0
      vllm serve org/model --enable-auto-tool-choice --tool-call-parser hermes
    expect: null
