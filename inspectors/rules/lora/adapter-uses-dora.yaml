summary: The adapter was trained with DoRA, which vLLM does not apply.
description: Its adapter_config.json has `use_dora` on.
cases:
  - message:
      - vLLM does not yet support DoRA
      - lora_magnitude_vector{:text} is unsupported LoRA weight
    runtime: vllm
    settings: {adapter.dora: true}
    fails_at: serving
    title: The adapter is a DoRA adapter, which vLLM does not support
    explanation: use_dora adds magnitude vectors that vLLM's LoRA layers do not apply.
    fix: >-
      Retrain with use_dora off, or merge it into the base model with PEFT's merge_and_unload(), and serve the merged
      model.
examples:
  - input: |
      {"peft_type": "LORA", "r": 16, "target_modules": ["q_proj", "v_proj"], "use_dora": true}
      pip install vllm==0.17.0
      vllm serve org/model --enable-lora
    expect: The adapter is a DoRA adapter, which vLLM does not support
  - input: 'ValueError: vLLM does not yet support DoRA.'
    expect: The adapter is a DoRA adapter, which vLLM does not support
  - input: |
      {"peft_type": "LORA", "r": 16, "target_modules": ["q_proj", "v_proj"], "use_dora": false}
      pip install vllm==0.17.0
      vllm serve org/model --enable-lora
    expect: null
  - input: |
      {"peft_type": "LORA", "r": 16, "target_modules": ["q_proj", "v_proj"], "use_dora": true}
      pip install vllm==0.17.0
      vllm serve org/model 
    expect: null
