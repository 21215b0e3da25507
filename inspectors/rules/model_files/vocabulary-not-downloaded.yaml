summary: The tokenizer of gpt-oss cannot download its vocabulary.
description: >-
  The Harmony library fetches it from OpenAI's storage when the server starts. It is not among the model's files, so a
  machine with no internet access fails even with the whole model at hand.
cases:
  - message:
      text: error downloading or loading vocab file
      generic: true
    title: Harmony cannot download its tiktoken vocabulary file, which is not among the model's files
    explanation: It is fetched from the internet at start-up, and this machine is offline or behind a proxy.
    fix: >-
      Download o200k_base.tiktoken and cl100k_base.tiktoken elsewhere, mount their folder, and set
      TIKTOKEN_ENCODINGS_BASE to it.
examples:
  - input: >-
      openai_harmony.HarmonyError: error downloading or loading vocab file: failed to download or load vocab file
    expect: TIKTOKEN_ENCODINGS_BASE
  - input: vllm serve openai/gpt-oss-20b --port 8000
    expect: null
