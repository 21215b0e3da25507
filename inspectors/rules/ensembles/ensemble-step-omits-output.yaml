summary: A request to an ensemble stalls, because a step did not return one of its mapped outputs.
description: The ensemble loads, since the configs agree. Triton reports an unexpected deadlock when the request runs.
cases:
  - message:
      text: unexpected deadlock, at least one output is not set
      pattern: (?:in ensemble '(?P<model>[^']{1,200})', [^,]{0,80})?unexpected deadlock, at least one output is not set
    runtime: triton
    title: A request to {model} stalls, because a step did not return an output that is mapped
    explanation: >-
      Triton calls this a deadlock: the next step, or the ensemble's output, waits for a tensor that never comes.
    fix: >-
      Make each step return every tensor of its output_map, under the name in its config, for every request. Send the
      optional inputs that those outputs depend on, or delete their mappings.
    defaults: {model: the ensemble}
examples:
  - input: >-
      tritonclient.utils.InferenceServerException: in ensemble 'chain', unexpected deadlock, at least one output is not
      set while no more
    expect: A request to chain stalls
  - input: 'tritonclient.utils.InferenceServerException: in ensemble ''chain'', Request timeout expired'
    expect: null
