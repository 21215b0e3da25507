summary: The tool-call or reasoning parser does not exist in this release, or does not suit the model.
description: Parsers are added with the models that need them, and each looks for its own family's tokens.
supersedes: [bad-flag-value]
cases:
  - message:
      - 'invalid tool call parser: {name:word} (chose from'
      - Tool parser '{name:word}' not found
    runtime: vllm
    quotes: [tool_call_parser]
    title: This release has no tool-call parser named {name}
    explanation: The parser is newer than the release, or the name is SGLang's. The server refuses to start.
    fix: >-
      Upgrade vLLM, or set --tool-call-parser to one that the quoted line lists: hermes for Qwen2.5 and Qwen3,
      llama3_json for Llama 3. A parser of your own needs --tool-parser-plugin.
  - message:
      - 'invalid reasoning parser: {name:word} (chose from'
      - Reasoning parser '{name:word}' not found
    runtime: vllm
    quotes: [reasoning_parser]
    title: This release has no reasoning parser named {name}
    explanation: The parser is newer than the release, or the name is SGLang's. The server refuses to start.
    fix: >-
      Upgrade vLLM, or set --reasoning-parser to one that the quoted line lists. deepseek_r1 reads any model that ends
      its thinking with </think>.
  - message: parser could not locate think
    runtime: vllm
    quotes: [reasoning_parser]
    title: The reasoning parser looks for think tokens that this model's tokenizer does not have
    explanation: The model is not a reasoning model, or marks its thinking in another way.
    fix: Remove --reasoning-parser (and --enable-reasoning), or set it to the one that the model's card names.
  - message:
      - arser could not locate tool call
      - arser could not locate the tool call
      - could not locate the bot token
    runtime: vllm
    quotes: [tool_call_parser]
    title: The tool-call parser looks for tokens that this model's tokenizer does not have
    explanation: The parser is for another family of models.
    fix: Set --tool-call-parser to the one that the model's card names, such as llama3_json for Llama 3.
examples:
  - input: 'KeyError: ''invalid tool call parser: qwen25 (chose from { hermes,mistral })'''
    expect: This release has no tool-call parser named qwen25
  - input: 'KeyError: ''invalid reasoning parser: qwen3 (chose from { deepseek_r1,granite })'''
    expect: This release has no reasoning parser named qwen3
  - input: 'RuntimeError: DeepSeek R1 reasoning parser could not locate think start/end tokens in the tokenizer!'
    expect: The reasoning parser looks for think tokens that this model's tokenizer does not have
  - input: 'RuntimeError: Hermes 2 Pro Tool parser could not locate tool call start/end tokens in the tokenizer!'
    expect: The tool-call parser looks for tokens that this model's tokenizer does not have
  - input: vllm serve org/model --enable-auto-tool-choice --tool-call-parser hermes
    expect: null
