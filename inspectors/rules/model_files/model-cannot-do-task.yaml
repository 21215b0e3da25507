summary: The server is told to run the model for a task that it has no head for.
description: An embedding or reward model cannot generate, and a generative model pools only once it is converted.
cases:
  - message:
      - This model does not support `--runner generate{:end}
      - Embedding models do not support `--runner generate{:end}
      - This model does not support the 'generate' task
    runtime: vllm
    title: The model does not support the generate task that it is started for
    explanation: The architecture in its config.json decides whether it generates text or gives embeddings and scores.
    fix: Remove --runner or --task, so that it is chosen from the model. For chat, serve a generative model.
  - message:
      - text: 'This model does not support `--runner '
        then: (?P<task>\w+)
      - text: 'Embedding models do not support `--runner '
        then: (?P<task>\w+)
      - This model does not support the '{task:word}' task
    runtime: vllm
    title: The model does not support the {task} task that it is started for
    explanation: The architecture in its config.json decides whether it generates text or gives embeddings and scores.
    fix: Remove --runner or --task, so that it is chosen from the model. Or adapt it with --convert embed.
examples:
  - input: '  Value error, This model does not support `--runner generate`.'
    expect: For chat, serve a generative model
  - input: 'ValueError: This model does not support the ''embedding'' task. Supported tasks: {''generate''}'
    expect: does not support the embedding task
  - input: vllm serve org/model --runner pooling
    expect: null
