summary: LoRA adapters are loaded with the radix cache on, in a release of SGLang that refuses the two.
description: The radix cache is on by default. Later releases keep each adapter's cached prefixes apart.
cases:
  - message: compatibility of lora and {:text}radix attention is in progress
    runtime: sglang
    settings: {lora_paths: true}
    absent: [disable_radix_cache]
    versions: {before: '0.5'}
    title: LoRA adapters are loaded with the radix cache on, which this release does not support
    explanation: Cached prefixes are not yet kept apart by adapter.
    fix: Add --disable-radix-cache, which costs prefix reuse, or upgrade to SGLang 0.5.1 or later.
examples:
  - input: |
      pip install sglang==0.4.6
      python -m sglang.launch_server --model-path org/model --lora-paths a=/adapters/a
    expect: LoRA adapters are loaded with the radix cache on
  - input: 'AssertionError: compatibility of lora and radix attention is in progress'
    expect: LoRA adapters are loaded with the radix cache on
  - input: |
      pip install sglang==0.4.6
      python -m sglang.launch_server --model-path org/model --lora-paths a=/adapters/a --disable-radix-cache
    expect: null
  - input: |
      pip install sglang==0.5.5
      python -m sglang.launch_server --model-path org/model --lora-paths a=/adapters/a
    expect: null
