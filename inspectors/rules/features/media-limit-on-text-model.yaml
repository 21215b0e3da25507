summary: A limit on images or videos is set for a model that takes only text.
description: Older releases of vLLM refuse to start with it. Later ones ignore it.
cases:
  - message: '`limit_mm_per_prompt` is only supported for multimodal'
    runtime: vllm
    quotes: [limit_mm_per_prompt]
    title: --limit-mm-per-prompt is set for a model that this release reads as text only
    explanation: >-
      Older releases refuse it then. A multimodal model whose architecture they do not know counts as text only.
    fix: Remove --limit-mm-per-prompt. If the model does take images, upgrade vLLM.
examples:
  - input: 'ValueError: `limit_mm_per_prompt` is only supported for multimodal models.'
    expect: --limit-mm-per-prompt is set for a model that this release reads as text only
  - input: vllm serve org/model --limit-mm-per-prompt.image 2
    expect: null
