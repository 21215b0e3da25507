summary: The runtime looks for a field that the model's config class does not have.
description: >-
  A multimodal model keeps its shape in a nested config, which only a release that supports it knows to open. Other
  fields moved between versions of Transformers, most of them in version 5.
sources:
  - https://github.com/vllm-project/vllm/issues/5589
  - https://github.com/vllm-project/vllm/issues/16645
cases:
  - message:
      text: 'Config'' object has no attribute '
      pattern: 'Error: ''(?P<name>\w+)Config'' object has no attribute ''(?P<field>num_(?:attention_heads|hidden_layers|key_value_heads)|hidden_size)'''
      generic: true
      unless: ['''ModelConfig', '''VllmConfig', '''CacheConfig', '''FDConfig']
    certainty: likely
    title: The model's architecture is not supported by {runtime}, which finds no {field} in {name}Config
    explanation: The runtime and Transformers each expect the config's fields where they were when they were released.
    fix: Upgrade the runtime to a version that lists this model, and use the transformers version that it pins.
    folds_earlier_errors: true
  - message:
      - text: 'Config'' object has no attribute '
        pattern: 'Error: ''(?P<name>\w+)Config'' object has no attribute ''(?P<field>head_dim|vocab_size|text_config|layer_types|max_position_embeddings)'''
        generic: true
        unless: ['''ModelConfig', '''VllmConfig', '''CacheConfig', '''FDConfig']
      - text: 'Config'' object has no attribute '
        pattern: 'Error: ''(?P<name>\w+)Config'' object has no attribute ''(?P<field>rope_(?:theta|scaling|parameters)|tie_word_embeddings|pad_token_id)'''
        generic: true
        unless: ['''ModelConfig', '''VllmConfig', '''CacheConfig', '''FDConfig']
    certainty: likely
    title: 'The transformers version does not match {runtime}: its {name}Config has no {field}'
    explanation: The runtime and Transformers each expect the config's fields where they were when they were released.
    fix: Upgrade the runtime to a version that lists this model, and use the transformers version that it pins.
    folds_earlier_errors: true
examples:
  - input: 'AttributeError: ''NewOmniConfig'' object has no attribute ''num_attention_heads'''
    expect: finds no num_attention_heads in NewOmniConfig
  - input: 'AttributeError: ''Qwen2Config'' object has no attribute ''rope_theta'''
    expect: its Qwen2Config has no rope_theta
  - input: 'AttributeError: ''ModelConfig'' object has no attribute ''hidden_size'''
    expect: null
