summary: The Python code that came with the model does not fit the installed Transformers, or is incomplete.
description: A model that is loaded with `trust_remote_code` keeps the code of the day that it was copied.
cases:
  - message:
      - _pad() got an unexpected keyword argument 'padding_side'
      - Tokenizer' object has no attribute 'sp_tokenizer'
      - Tokenizer' object has no attribute 'sp_model'
      - '''ChatGLMTokenizer'' object has no attribute ''tokenizer'''
    certainty: likely
    title: The tokenizer code that came with the model is too old for the installed Transformers
    explanation: >-
      Transformers changed how it builds and calls tokenizers in 4.34 and in 4.45. Local copies and fine-tunes keep the
      old tokenization_*.py.
    fix: >-
      Replace tokenization_*.py with the one from the base model's latest revision. Otherwise downgrade: to transformers
      4.44.2 for padding_side, and to 4.33.3 for a missing attribute.
  - message: Unrecognized configuration class {:text} to build an AutoTokenizer
    certainty: likely
    title: Transformers finds no tokenizer for a model that brings its own config class
    explanation: tokenizer_config.json, with its auto_map, or the tokenizer's code is missing from the folder.
    fix: Copy the tokenizer's files and tokenization_*.py from the base model, or name that model as the tokenizer.
examples:
  - input: 'TypeError: ChatGLM4Tokenizer._pad() got an unexpected keyword argument ''padding_side'''
    expect: The tokenizer code that came with the model is too old for the installed Transformers
  - input: 'ValueError: Unrecognized configuration class <class ''ChatGLMConfig''> to build an AutoTokenizer.'
    expect: Transformers finds no tokenizer for a model that brings its own config class
  - input: vllm serve org/model --trust-remote-code
    expect: null
