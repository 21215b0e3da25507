summary: Adapters are given or requested, and LoRA is off.
description: vLLM needs `--enable-lora` beside `--lora-modules`. SGLang needs `--enable-lora` or `--lora-paths`.
cases:
  - message:
      - but LoRA is not enabled!
      - LoRA is not enabled. Use --enable-lora
    runtime: vllm
    settings: {lora_modules: true}
    absent: [enable_lora]
    fails_at: request
    title: LoRA adapters are given, but LoRA is not enabled
    explanation: Naming adapters does not turn LoRA on, so they fail to load, or requests for them fail.
    fix: Add --enable-lora to the launch; in Python, pass enable_lora=True to LLM().
  - message:
      - LoRA is not enabled. Please set `--enable-lora`
      - but LoRA is not enabled. Please launch
    runtime: sglang
    settings: {request.lora_path: true}
    absent: [enable_lora|lora_paths|lora_path]
    fails_at: request
    title: A LoRA adapter is requested, but LoRA is not enabled
    explanation: The server reserves memory for adapters only when it is started for them.
    fix: Add --enable-lora and --lora-paths name=path to the launch.
examples:
  - input: |
      pip install vllm==0.17.0
      vllm serve org/model --lora-modules a=/adapters/a
    expect: LoRA adapters are given, but LoRA is not enabled
  - input: 'ValueError: Got lora_request LoRARequest(lora_name=''sql'') but LoRA is not enabled!'
    expect: LoRA adapters are given, but LoRA is not enabled
  - input: |
      pip install sglang==0.5.5
      python -m sglang.launch_server --model-path org/model 
      {"messages": [{"role": "user", "content": "Hi"}], "lora_path": "a"}
    expect: A LoRA adapter is requested, but LoRA is not enabled
  - input: 'ValueError: LoRA is not enabled. Please set `--enable-lora` to enable LoRA.'
    expect: A LoRA adapter is requested, but LoRA is not enabled
  - input: |
      pip install vllm==0.17.0
      vllm serve org/model --enable-lora --lora-modules a=/adapters/a
    expect: null
  - input: |
      pip install vllm==0.17.0
      vllm serve org/model --config more.yaml --lora-modules a=/adapters/a
    expect: null
  - input: |
      pip install sglang==0.5.5
      python -m sglang.launch_server --model-path org/model --lora-paths a=/adapters/a
      {"messages": [{"role": "user", "content": "Hi"}], "lora_path": "a"}
    expect: null
