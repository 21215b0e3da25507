summary: A model's config is missing or partial, and Triton cannot auto-complete it.
description: >-
  Only some backends can work out a config from the model's file, and the server can be started with that turned off.
cases:
  - message: model configuration is not provided for model '{model:word}'
    runtime: triton
    title: '{model} has no config.pbtxt, and this server does not auto-complete one'
    explanation: Auto-complete is off, or this backend or release cannot do it.
    fix: Put a config.pbtxt beside the model's version folders.
  - message: unable to autofill for '{model:word}', either all model tensor configuration
    runtime: triton
    title: The config of {model} gives dims for only some of its tensors, so the rest cannot be auto-completed
    explanation: Auto-complete fills in all of them or none.
    fix: List every input and output with its dims, or delete the input and output entries.
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Not found: model configuration is not
      provided for model 'ranker'
    expect: ranker has no config.pbtxt
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: unable to autofill for
      'ranker', either all model tensor configuration should specify their dims or none.
    expect: gives dims for only some of its tensors
  - input: I0102 10:00:00.000001 7 server.cc:100] successfully loaded 'ranker'
    expect: null
