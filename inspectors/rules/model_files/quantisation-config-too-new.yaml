summary: The checkpoint's quantization_config has fields that the runtime's compressed-tensors package refuses.
description: The weights are sound. A newer quantising tool wrote more into config.json than this release reads.
sources:
  - https://github.com/vllm-project/llm-compressor/issues/2234
cases:
  # Pydantic prints a refused field's name on a line of its own.
  - message:
      - text: scale_dtype
        pattern: (?:^|[)\]] )scale_dtype(?:$| +Extra inputs)
      - text: zp_dtype
        pattern: (?:^|[)\]] )zp_dtype(?:$| +Extra inputs)
    runtime: vllm
    settings: {model.zp_dtype: [true, false]}
    versions: {before: '0.14', since: '0.11'}
    title: The checkpoint's quantization_config has scale_dtype and zp_dtype, which this release refuses
    explanation: >-
      llm-compressor 0.9 writes them, and the compressed-tensors package of vLLM 0.13 and earlier forbids them.
    fix: Delete every scale_dtype and zp_dtype line from config.json, or upgrade vLLM.
    folds: [Extra inputs are not permitted]
examples:
  - input: |
      {"model_type": "example", "num_hidden_layers": 32, "hidden_size": 4096, "num_attention_heads": 32, "num_key_value_heads": 8, "intermediate_size": 14336, "vocab_size": 32000, "max_position_embeddings": 32768, "dtype": "bfloat16", "quantization_config": {"config_groups": {"group_0": {"weights": {"zp_dtype": null}}}}}
      pip install vllm==0.12.0
      vllm serve org/model 
    expect: The checkpoint's quantization_config has scale_dtype and zp_dtype
  - input: |-
      ValidationError: 2 validation errors for VllmConfig
      scale_dtype
        Extra inputs are not permitted [type=extra_forbidden, input_value=None, input_type=NoneType]
    expect: The checkpoint's quantization_config has scale_dtype and zp_dtype
  - input: |
      {"model_type": "example", "num_hidden_layers": 32, "hidden_size": 4096, "num_attention_heads": 32, "num_key_value_heads": 8, "intermediate_size": 14336, "vocab_size": 32000, "max_position_embeddings": 32768, "dtype": "bfloat16", "quantization_config": {"config_groups": {"group_0": {"weights": {"zp_dtype": null}}}}}
      pip install vllm==0.17.0
      vllm serve org/model 
    expect: null
  - input: |
      {"model_type": "example", "num_hidden_layers": 32, "hidden_size": 4096, "num_attention_heads": 32, "num_key_value_heads": 8, "intermediate_size": 14336, "vocab_size": 32000, "max_position_embeddings": 32768, "dtype": "bfloat16"}
      pip install vllm==0.12.0
      vllm serve org/model 
    expect: null
