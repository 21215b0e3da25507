summary: An adapter is loaded under a name that is in use.
description: vLLM does not replace a loaded adapter, so new weights under the old name are not served.
cases:
  - message: The lora adapter '{:text}' has already been
    runtime: vllm
    fails_at: request
    title: An adapter of that name is already loaded
    explanation: Loading it again under the same name is refused, and the old weights stay in use.
    fix: Call /v1/unload_lora_adapter first, or load it under a new lora_name.
examples:
  - input: 'ValueError: The lora adapter ''sql'' has already been loaded.'
    expect: An adapter of that name is already loaded
  - input: |
      INFO 05-12 10:00:00 [serving_models.py:185] Loaded new LoRA adapter: name 'sql', path '/adapters/sql'
      vllm serve org/model --enable-lora
    expect: null
