summary: The checkpoint is whole, and was saved in a form that these versions do not read.
description: >-
  Fine-tuning and quantising tools write the tokenizer, the processor and the config as their own Transformers does.
  Most of these are mended by editing one file.
sources:
  - https://github.com/vllm-project/vllm/issues/36236
  - https://github.com/unslothai/unsloth/issues/1747
  - https://github.com/ml-explore/mlx-lm/issues/661
cases:
  - message:
      - + list(special_tokens.keys())
      - self._set_model_specific_special_tokens(special_tokens=self.extra
    certainty: likely
    title: The tokenizer was saved by Transformers 5, and Transformers 4 is loading it
    explanation: >-
      extra_special_tokens in tokenizer_config.json is a list from version 5 on, and version 4 expects a mapping.
    fix: >-
      Remove extra_special_tokens from tokenizer_config.json, or copy the base model's tokenizer files over it. Or
      upgrade to a release of the runtime that takes transformers 5.
    folds:
      - object has no attribute 'keys'
  - message:
      - size must contain 'shortest_edge' and 'longest_edge'
      - size must have one of the following set of keys
    title: size in the model's preprocessor_config.json has keys that this Transformers does not take
    explanation: >-
      Qwen2-VL and its fine-tunes were saved with min_pixels and max_pixels there. From 4.50 those are refused.
    fix: Inside size, rename min_pixels to shortest_edge and max_pixels to longest_edge, and keep no other key.
  - message: 'Invalid type of HuggingFace config. Expected type: {:text}TextConfig''>'
    certainty: likely
    title: Only the text part of a multimodal model was saved, and the runtime expects the whole model's config
    explanation: A fine-tuning or quantising tool that loads it as a causal language model writes only text_config.
    fix: >-
      Upgrade the runtime. Or load the model with its multimodal class (AutoModelForImageTextToText) and save it again,
      so that config.json and the weights' names are as in the base model.
  - message: 'TypeError: Invalid type of HuggingFace config'
    certainty: likely
    last_resort: true
    title: The model's config loads as another class than the runtime's code for it expects
    explanation: >-
      The checkpoint's own code, or the installed Transformers, differs from what this release was written for.
    fix: >-
      Install the transformers version that the runtime pins, or upgrade both. If config.json has an auto_map for a
      model that Transformers now includes, remove it or use the checkpoint in the newer format.
examples:
  - input: "    self.SPECIAL_TOKENS_ATTRIBUTES = self.SPECIAL_TOKENS_ATTRIBUTES + list(special_tokens.keys())\nAttributeError: 'list' object has no attribute 'keys'\n"
    expect: The tokenizer was saved by Transformers 5, and Transformers 4 is loading it
  - input: 'ValueError: size must contain ''shortest_edge'' and ''longest_edge'' keys.'
    expect: size in the model's preprocessor_config.json has keys that this Transformers does not take
  - input: >-
      TypeError: Invalid type of HuggingFace config. Expected type: <class 'Gemma3Config'>, but found type: <class
      'Gemma3TextConfig'>
    expect: Only the text part of a multimodal model was saved
  - input: >-
      TypeError: Invalid type of HuggingFace config. Expected type: <class 'Qwen2VLConfig'>, but found type: <class
      'transformers_modules.Qwen2VLConfig'>
    expect: The model's config loads as another class than the runtime's code for it expects
  - input: 'AttributeError: ''list'' object has no attribute ''keys'''
    expect: null
