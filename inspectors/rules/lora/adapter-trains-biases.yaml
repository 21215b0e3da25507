summary: The adapter holds trained biases, which the server does not apply.
description: Its adapter_config.json has a `bias` other than `none`.
cases:
  - message:
      - Adapter bias cannot be used
      - Adapter bias is not supported
    runtime: vllm
    settings: {adapter.bias: true}
    absent: [enable_lora_bias]
    versions: {since: '0.7'}
    fails_at: serving
    title: The adapter trains biases, which this server does not apply
    explanation: The adapter's bias setting is not none. Up to 0.11.0 that needs a flag, and later releases refuse it.
    fix: >-
      Add --enable-lora-bias on an old release. Otherwise retrain without biases, or merge it into the base model with
      PEFT's merge_and_unload(), and serve the merged model.
examples:
  - input: |
      {"peft_type": "LORA", "r": 16, "target_modules": ["q_proj", "v_proj"], "bias": "all"}
      pip install vllm==0.17.0
      vllm serve org/model --enable-lora
    expect: The adapter trains biases, which this server does not apply
  - input: 'ValueError: Adapter bias cannot be used without bias_enabled.'
    expect: The adapter trains biases, which this server does not apply
  - input: |
      {"peft_type": "LORA", "r": 16, "target_modules": ["q_proj", "v_proj"], "bias": "none"}
      pip install vllm==0.17.0
      vllm serve org/model --enable-lora
    expect: null
