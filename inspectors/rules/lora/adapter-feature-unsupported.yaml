summary: The adapter has more in it than the runtime can apply.
description: >-
  Servers apply low-rank weights to an unchanged base model, and refuse full weights and added tokens. Merging the
  adapter always works.
cases:
  - message:
      text: ' {weight:word} is unsupported LoRA weight'
      unless: [lora_magnitude_vector]
    runtime: vllm
    title: The adapter's file holds {weight}, which is not a LoRA weight
    explanation: >-
      That is a full weight, saved because of modules_to_save or because the embeddings were resized for new tokens.
    fix: >-
      Save the adapter without modules_to_save and with save_embedding_layers=False, or merge it into the base model
      with PEFT's merge_and_unload(), and serve the merged model.
  - message:
      - is greater than lora_extra_vocab_size
      - must be consistent with the base model's vocabulary size
    runtime: vllm
    title: The adapter changes the size of the vocabulary
    explanation: >-
      The adapter was trained with added tokens. Up to 0.11.0 vLLM has room for a few; later releases take none.
    fix: >-
      On an old release, raise --lora-extra-vocab-size to 512. Otherwise merge it into the base model with PEFT's
      merge_and_unload(), and serve the merged model.
  - message:
      - added tokens are not supported yet
      - doesn't support adapters that add tokens to the vocabulary
    runtime: sglang
    title: The adapter adds tokens to the vocabulary, which SGLang does not support
    explanation: SGLang has no room for the new tokens' embeddings.
    fix: Merge the adapter into the base model with PEFT's merge_and_unload(), and serve the merged model.
examples:
  - input: 'ValueError: base_model.model.lm_head.weight is unsupported LoRA weight'
    expect: The adapter's file holds base_model.model.lm_head.weight
  - input: 'ValueError: LoRA added vocab size 300 is greater than lora_extra_vocab_size 256.'
    expect: The adapter changes the size of the vocabulary
  - input: 'ValueError: LoRA serving currently doesn''t support adapters that add tokens to the vocabulary'
    expect: The adapter adds tokens to the vocabulary, which SGLang does not support
  - input: vllm serve org/model --enable-lora --lora-modules sql=/adapters/sql
    expect: null
