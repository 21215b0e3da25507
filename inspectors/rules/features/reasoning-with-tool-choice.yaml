summary: Reasoning and automatic tool choice are both on, in a release that parses only one of them.
description: The first releases of vLLM with a reasoning parser refuse to start with the two.
cases:
  - message: --enable-reasoning cannot be enabled at the same time
    runtime: vllm
    settings: {enable_auto_tool_choice: true, enable_reasoning: true}
    versions: {before: 0.8.1, since: 0.7.1}
    title: --enable-reasoning is combined with --enable-auto-tool-choice
    explanation: This release parses either thinking or tool calls, and refuses to start with both.
    fix: Remove one of them, or upgrade to 0.8.3 or later.
examples:
  - input: |
      pip install vllm==0.7.3
      vllm serve org/model --enable-reasoning --reasoning-parser deepseek_r1 --enable-auto-tool-choice --tool-call-parser hermes
    expect: --enable-reasoning is combined with --enable-auto-tool-choice
  - input: 'TypeError: Error: --enable-auto-tool-choice and --enable-reasoning cannot be enabled at the same time'
    expect: --enable-reasoning is combined with --enable-auto-tool-choice
  - input: |
      pip install vllm==0.8.3
      vllm serve org/model --enable-reasoning --reasoning-parser deepseek_r1 --enable-auto-tool-choice --tool-call-parser hermes
    expect: null
