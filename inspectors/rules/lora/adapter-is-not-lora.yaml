summary: The adapter was trained with another PEFT method than LoRA.
description: Its adapter_config.json names the method in `peft_type`.
cases:
  - runtime: vllm
    settings: {adapter.kind: {not: [lora]}}
    fails_at: serving
    title: The adapter is of the PEFT type {kind}, and not LoRA
    explanation: vLLM loads plain LoRA adapters only.
    fix: >-
      Retrain it as LoRA, or merge it into the base model with PEFT's merge_and_unload(), and serve the merged model.
examples:
  - input: |
      {"peft_type": "IA3", "r": 16, "target_modules": ["q_proj", "v_proj"]}
      pip install vllm==0.17.0
      vllm serve org/model --enable-lora
    expect: of the PEFT type IA3
  - input: |
      {"peft_type": "LORA", "r": 16, "target_modules": ["q_proj", "v_proj"]}
      pip install vllm==0.17.0
      vllm serve org/model --enable-lora
    expect: null
