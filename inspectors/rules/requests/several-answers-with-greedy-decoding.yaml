summary: A request asks TensorRT-LLM for several answers without sampling.
description: Greedy decoding always gives the same answer, so the LLM API refuses `n` or `best_of` above 1.
cases:
  - message: Greedy decoding in the LLM API does not allow multiple
    runtime: tensorrt-llm
    fails_at: request
    title: The request asks for several answers, and decodes greedily
    explanation: Greedy answers would all be the same, so n or best_of above 1 is refused.
    fix: >-
      Send a temperature above 0 with top_k or top_p, or use_beam_search on a server with that max_beam_width. Or set n
      and best_of to 1.
examples:
  - input: 'ValueError: Greedy decoding in the LLM API does not allow multiple returns.'
    expect: asks for several answers
  - input: trtllm-serve org/model --max_beam_width 2
    expect: null
