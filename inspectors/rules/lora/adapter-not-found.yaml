summary: The adapter that a launch or a request names is not there.
description: Its path is wrong, or it was never loaded under that name.
sources:
  - https://github.com/vllm-project/vllm/issues/30690
cases:
  - message: No adapter found for {path:word}
    runtime: vllm
    title: vLLM found no adapter at {path}
    explanation: >-
      That is neither a folder with adapter_config.json that the server can see, nor a Hub repository it can reach.
    fix: >-
      Give --lora-modules as name=path, with the absolute path of the adapter's folder, and mount it in the container.
      Several adapters are separated by spaces, with no list brackets.
    folds:
      - '{path}'
      - RepositoryNotFoundError
      - HFValidationError
  - message:
      - requested LoRA adapters are not loaded
      - Got LoRA adapter that has never been loaded
    runtime: sglang
    fails_at: request
    title: The request names a LoRA adapter that is not loaded
    explanation: lora_path in a request is the name that the adapter was loaded under, not its folder.
    fix: Use a name from --lora-paths name=path, or load the adapter first with /load_lora_adapter.
examples:
  - input: 'ValueError: Loading lora sql failed: No adapter found for /adapters/sql'
    expect: vLLM found no adapter at /adapters/sql
  - input: 'ValueError: The following requested LoRA adapters are not loaded: [''sql'']'
    expect: The request names a LoRA adapter that is not loaded
  - input: |
      vllm serve org/model --enable-lora
          f"No adapter found for {request.path}"
    expect: null
  - input: vllm serve org/model --enable-lora --lora-modules sql=/adapters/sql
    expect: null
