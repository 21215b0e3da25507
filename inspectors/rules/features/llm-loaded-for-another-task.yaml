summary: A script calls a method of `LLM` that the model was not loaded for.
description: vLLM loads a model either to generate text or to pool it into embeddings and scores.
cases:
  - message: LLM.{method:word}() is only supported for
    runtime: vllm
    title: The script calls LLM.{method}, and the model was loaded for another task
    explanation: An engine either generates or pools, and vLLM chooses by the model's architecture.
    fix: >-
      Pass runner="generate" or runner="pooling" (task= in older releases) to LLM, or call the method that suits the
      model.
  - message: '{api:word} API is not supported by this model. Try converting the model using `--convert {how:word}`'
    runtime: vllm
    title: The model has no head for the {api} API
    explanation: The model was loaded for another task.
    fix: Load it with --runner pooling and --convert {how}, or use a model that was trained for that task.
examples:
  - input: 'ValueError: LLM.generate() is only supported for generative models.'
    expect: The script calls LLM.generate, and the model was loaded for another task
  - input: >-
      ValueError: Embedding API is not supported by this model. Try converting the model using `--convert embed`.
    expect: The model has no head for the Embedding API
  - input: vllm serve org/model --runner pooling
    expect: null
