summary: LoRA is on for a model that this release cannot adapt.
description: Support is added one architecture at a time. An adapter that is merged into its base model needs none.
cases:
  - message:
      - does not support LoRA yet
      - does not support LoRA, but LoRA is enabled
      - ' is not supported for LoRA'
      - implement the `SupportsLoRA` interface
    runtime: vllm
    title: This release of vLLM has no LoRA support for the model's architecture
    explanation: Each model class must implement it, so the server does not start with --enable-lora.
    fix: >-
      Upgrade vLLM. Or remove --enable-lora, merge the adapter into the base model with PEFT's merge_and_unload(), and
      serve the merged model.
  - message: When using LoRA, vocab size must be
    runtime: vllm
    title: The model's vocabulary is larger than this release's LoRA layers allow
    explanation: The LoRA output layer has a fixed limit, which later releases raise.
    fix: >-
      Upgrade vLLM. Or remove --enable-lora, merge the adapter into the base model with PEFT's merge_and_unload(), and
      serve the merged model.
  - message: No corresponding LoRA layer supported for
    runtime: sglang
    title: SGLang has no LoRA layer for one of the modules that the adapter targets
    explanation: Only SGLang's parallel linear layers can be adapted in this release.
    fix: Upgrade SGLang, or merge the adapter into the base model and serve that.
examples:
  - input: 'ValueError: ExampleForCausalLM does not support LoRA yet.'
    expect: This release of vLLM has no LoRA support for the model's architecture
  - input: 'ValueError: When using LoRA, vocab size must be 32000 >= vocab_size <= 128512'
    expect: The model's vocabulary is larger than this release's LoRA layers allow
  - input: 'Exception: No corresponding LoRA layer supported for <class ''Linear''>.'
    expect: SGLang has no LoRA layer for one of the modules that the adapter targets
  - input: vllm serve org/model --enable-lora
    expect: null
