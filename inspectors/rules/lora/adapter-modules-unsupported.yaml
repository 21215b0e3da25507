summary: The adapter targets modules that the server has no LoRA slots for.
description: SGLang has those of `--lora-target-modules`, and vLLM those that the model's class supports.
cases:
  - message: ', expected target modules in'
    runtime: vllm
    title: The adapter's target_modules include layers that vLLM cannot adapt in this model
    explanation: >-
      The quoted line lists the supported and the received ones. The usual extras are lm_head, embed_tokens, a vision
      tower or MoE experts.
    fix: >-
      Retrain with target_modules limited to the supported layers, or merge it into the base model with PEFT's
      merge_and_unload(), and serve the merged model. A later vLLM may support more.
  - message:
      - that are not included in the specified --lora-target-modules
      - only supports inferring LoRA target modules
      - SGLang does not recognize target_modules=
    runtime: sglang
    title: The adapter's target modules are not among those that the server was started for
    explanation: Buffers exist only for --lora-target-modules, which SGLang can infer only from a plain list of names.
    fix: Start the server with --lora-target-modules all, or list every module of the adapter.
examples:
  - input: >-
      ValueError: While loading /adapters/sql, expected target modules in ['q_proj'] but received ['lm_head'].
    expect: The adapter's target_modules include layers that vLLM cannot adapt in this model
  - input: >-
      ValueError: LoRA adapter 'sql' contains target modules ['o_proj'] that are not included in the specified
      --lora-target-modules ['qkv_proj'].
    expect: The adapter's target modules are not among those that the server was started for
  - input: >-
      python -m sglang.launch_server --model-path org/model --enable-lora --max-lora-rank 64 --lora-target-modules all
    expect: null
